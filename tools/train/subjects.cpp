#include "train/subjects.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <limits>

#include "identify/vote.h"
#include "media/photo.h"
#include "pipeline/cast.h"

namespace facetally {
namespace {

std::vector<Sample> FacesOfLead(const Footage& footage, const DistanceScale& distances) {
  const std::vector<CastMember> cast = GroupTakes({&footage, 1}, distances);
  std::vector<Sample> faces;
  if (cast.empty()) return faces;
  for (const TakeRef& ref : std::ranges::max_element(cast, {}, &CastMember::prominence)->takes) {
    faces.insert(faces.end(), ref.take->samples.begin(), ref.take->samples.end());
  }
  return faces;
}

}  // namespace

std::vector<Subject> FaceReader::Read(const std::vector<std::string>& files,
                                      const Progress& progress) const {
  // As in `identify`, a photo's face counts however it is turned or blurred: there is no other.
  PipelineOptions for_photos = config.pipeline;
  for_photos.quality.max_turn = std::numeric_limits<double>::infinity();
  for_photos.quality.min_sharpness = 0;

  std::vector<Subject> subjects(files.size());
  std::atomic<int> done = 0;
  tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t i) {
    const Footage footage =
        GatherFootage(files[i], models, config.source,
                      IsPhoto(files[i]) ? for_photos : config.pipeline, stop, NoProgress);
    subjects[i] = {files[i], FacesOfLead(footage, models.distances())};
    progress(++done, static_cast<double>(files.size()));
  });
  return subjects;
}

std::vector<Feature> SetOf(const Subject& subject, int set_size) {
  const std::size_t count = std::min<std::size_t>(set_size, subject.faces.size());
  std::vector<Feature> set;
  set.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    set.push_back(subject.faces[i * subject.faces.size() / count].feature);
  }
  return set;
}

Verdict Judge(const std::vector<Feature>& set, const Recogniser& recogniser) {
  std::vector<Ballot> ballots;
  ballots.reserve(set.size());
  for (const Feature& feature : set) ballots.push_back(CastBallot(feature, recogniser));
  return CountBallots(ballots, recogniser);
}

}  // namespace facetally
