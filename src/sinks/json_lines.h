#pragma once

#include <span>
#include <string>

#include "pipeline/results.h"

// The public JSON, a line at a time. docs/output.md lists the fields: add to them, never change
// them.
namespace facetally {

std::string EventJson(const std::string& source, const Event& event);
std::string FrameJson(const std::string& source, const FrameResult& result);

// `identify`'s line for a photo, and for a clip.
std::string PhotoJson(const std::string& file, const FrameResult& result);
std::string ClipJson(const std::string& file, cv::Size size, std::span<const TrackSummary> tracks);

std::string PeopleJson(std::span<const Person> people);

}  // namespace facetally
