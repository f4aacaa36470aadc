#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "workspace/workspace.h"

// Looking at the people in a gallery.
namespace facetally {

// A face of less quality may do more harm than good as a sample.
inline constexpr float kWeakQuality = 0.5F;

// A person, by id or by name.
using PersonRef = std::variant<PersonId, std::string>;

// These throw if there is no such thing.
Person RequirePerson(const Gallery& gallery, const PersonRef& who);
void RequireSample(const Gallery& gallery, const Person& person, SampleId sample);
void RequireRejection(const Gallery& gallery, const Person& person, RejectionId rejection);

std::vector<Person> ListPeople(const Workspace& workspace);

struct PersonSources {
  Person person;
  std::vector<Origin> origins;
};
PersonSources ListSources(const Workspace& workspace, const PersonRef& who);

// A sample, and whether it deserves a look.
struct SampleReview {
  SampleId id = 0;
  Origin origin;
  float quality = 0;
  bool weak = false;
  bool suspicious = false;               // It is unlike the rest,
  std::optional<std::string> resembles;  // and perhaps like somebody else.
};

struct PersonReview {
  Person person;
  std::vector<SampleReview> samples;
  std::vector<RejectionId> rejections;
};
PersonReview ReviewPerson(Workspace& workspace, const PersonRef& who);

// Face crops as JPEG. The portrait is empty if the person has no usable sample.
std::string Portrait(const Workspace& workspace, const PersonRef& who);
std::string SampleCrop(const Workspace& workspace, const PersonRef& who, SampleId sample);
std::string RejectionCrop(const Workspace& workspace, const PersonRef& who, RejectionId rejection);

}  // namespace facetally
