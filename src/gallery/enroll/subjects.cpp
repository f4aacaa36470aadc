#include "gallery/enroll/subjects.h"

#include <algorithm>

#include "gallery/enroll/person_clusters.h"

namespace facetally {
namespace {

std::vector<Sample> FacesOfMostProminent(const SourceFaces& found, const Comparison& comparison) {
  const std::vector<PersonCluster> clusters = ClusterTracks({&found, 1}, comparison);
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
  const Comparison comparison(reader.models.distances());
  std::vector<Subject> subjects(files.size());
  RunBatch(files, reader.pipeline.threads, progress, [&](std::size_t i, const Progress& within) {
    const SourceFaces found = GatherFaces(files[i], reader, within, Kept::kProbes);
    subjects[i] = {files[i].source, FacesOfMostProminent(found, comparison)};
  });
  return subjects;
}

}  // namespace facetally
