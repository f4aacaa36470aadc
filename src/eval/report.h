#pragma once

#include <span>
#include <string>

#include "eval/open_set.h"

namespace facetally {

// One HTML page that loads nothing from outside: the table, the curves, the first method's two
// distance histograms, and its worst mistakes as face crops.
std::string OpenSetReport(std::span<const OpenSetResult> results, const Gallery& gallery);

}  // namespace facetally
