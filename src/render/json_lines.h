#pragma once

#include <span>
#include <string>

#include "pipeline/results.h"
#include "util/json.h"

// The public JSON, a line at a time. docs/output.md lists the fields: add to them, never change
// them.
namespace facetally {

std::string EventJson(const std::string& source, const Event& event);
std::string FrameJson(const std::string& source, const FrameResult& result);
Json FacesJson(std::span<const FaceResult> faces, cv::Size picture);  // A frame's "faces".

// `identify`'s line.
std::string IdentitiesJson(const std::string& file, const Identities& identities);

Json PersonJson(const Person& person);
std::string PeopleJson(std::span<const Person> people);
std::string ErrorJson(const std::string& message);

}  // namespace facetally
