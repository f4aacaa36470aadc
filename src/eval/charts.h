#pragma once

#include <span>
#include <string>

#include "eval/open_set.h"

// The report's charts, as inline SVG that takes its colours from the page.
namespace facetally {

// For each method, probes named right against strangers named, as the threshold moves.
std::string TradeOffChart(std::span<const OpenSetResult> results);

// The distances of enrolled people and of strangers, and the threshold.
std::string DistanceChart(const OpenSetResult& result);

}  // namespace facetally
