#pragma once

#include <string>

#include "redact/plan.h"

// A plan as JSON that people edit.
namespace facetally {

// With a line for each box.
std::string PlanText(const Plan& plan);

// Strictly, since a key that was mistyped and passed over could leave a face clear. Throws with the
// place and the rule.
Plan ReadPlan(const std::string& file);

}  // namespace facetally
