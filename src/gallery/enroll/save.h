#pragma once

#include <span>

#include "gallery/enroll/plan.h"
#include "recognition/training_settings.h"

namespace facetally {

bool AddsSamples(const EnrollmentPlan& plan);

// Stores the plans' samples, refits, and adds warnings to the plans. Call inside Gallery::Write.
void SaveEnrollments(Gallery& gallery, const FaceModels& models, const TrainingOptions& training,
                     std::span<EnrollmentPlan> plans);

}  // namespace facetally
