#include "gallery/enroll/subjects.h"

#include <algorithm>
#include <limits>

#include "gallery/enroll/person_clusters.h"

namespace facetally {
namespace {

std::vector<Sample> FacesOfMostProminent(const SourceFaces& found, const DistanceScale& distances) {
  const std::vector<PersonCluster> clusters = ClusterTracks({&found, 1}, distances);
  std::vector<Sample> faces;
  if (clusters.empty()) return faces;
  for (const FaceTrackRef& ref :
       std::ranges::max_element(clusters, {}, &PersonCluster::prominence)->tracks) {
    faces.insert(faces.end(), ref.track->samples.begin(), ref.track->samples.end());
  }
  return faces;
}

}  // namespace

std::vector<Subject> ReadSubjects(std::span<const Media> files, const MediaReader& reader,
                                  const Progress& progress) {
  // As in `identify`, a photo's face counts however it is turned or blurred: there is no other.
  MediaReader for_photos = reader;
  for_photos.pipeline.quality.max_turn = std::numeric_limits<double>::infinity();
  for_photos.pipeline.quality.min_sharpness = 0;

  std::vector<Subject> subjects(files.size());
  RunBatch(files, reader.pipeline.threads, progress, [&](std::size_t i, const Progress& within) {
    const SourceFaces found =
        GatherFaces(files[i], files[i].is_photo() ? for_photos : reader, within);
    subjects[i] = {files[i].source, FacesOfMostProminent(found, reader.models.distances())};
  });
  return subjects;
}

}  // namespace facetally
