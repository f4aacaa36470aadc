#include "gallery/enroll/person_clusters.h"

#include <doctest/doctest.h>

#include "gallery/enroll/pick_varied.h"
#include "support/made_up_people.h"

namespace facetally {
namespace {

using test::FaceOf;

FaceTrack TrackOf(const Embedding& face, double prominence, float x, TimeSpan span = {0, 0}) {
  return {{}, {}, {face}, prominence, span.start_s, span.end_s, {x, 0.5F}};
}

SourceFaces PhotoWith(std::vector<FaceTrack> tracks) {
  return {true, 1, std::move(tracks), std::nullopt};
}

}  // namespace

TEST_CASE("the person who recurs leads a set of photos, even where a bystander is larger") {
  const std::vector<SourceFaces> photos{
      PhotoWith({TrackOf(FaceOf(7, 0), 1, 0.2F), TrackOf(FaceOf(1, 0), 0.8, 0.6F)}),
      PhotoWith({TrackOf(FaceOf(1, 1), 1, 0.5F)})};
  const std::vector<PersonCluster> clusters = ClusterTracks(photos, test::Plain());
  REQUIRE(clusters.size() == 2);
  CHECK(FindDominant(clusters) == 1);
  CHECK(clusters[1].tracks.size() == 2);
}

TEST_CASE("twins in one picture stay two people, numbered from the left, and neither leads") {
  const std::vector<SourceFaces> photos{
      PhotoWith({TrackOf(FaceOf(1, 0), 1, 0.7F), TrackOf(FaceOf(1, 1), 0.9, 0.3F)})};
  const std::vector<PersonCluster> clusters = ClusterTracks(photos, test::Plain());
  REQUIRE(clusters.size() == 2);
  CHECK(clusters[0].tracks[0].track->place.x == 0.3F);
  CHECK_FALSE(FindDominant(clusters));
}

TEST_CASE("a person who leaves a clip and returns is one cluster") {
  const std::vector<SourceFaces> clip{
      {false,
       100,
       {TrackOf(FaceOf(1, 0), 0.35, 0.5F, {0, 1}), TrackOf(FaceOf(2, 0), 0.3, 0.5F, {1.1, 2}),
        TrackOf(FaceOf(1, 1), 0.35, 0.5F, {2.1, 3})},
       std::nullopt}};
  const std::vector<PersonCluster> clusters = ClusterTracks(clip, test::Plain());
  CHECK(clusters.size() == 2);
  CHECK(FindDominant(clusters) == 0);
}

TEST_CASE("picking tracks the best first, and no duplicate or known face") {
  const std::vector<Sample> faces{{0, 0.5F, FaceOf(1, 0)},
                                  {0, 0.9F, FaceOf(1, 0)},
                                  {0, 0.6F, FaceOf(1, 1)},
                                  {0, 1, FaceOf(1, 2)}};
  const std::vector<Embedding> known{FaceOf(1, 2)};
  CHECK(PickVaried(faces, known, 10, 0.03) == std::vector<std::size_t>{1, 2});
  CHECK(PickVaried(faces, {}, 1, 0.03) == std::vector<std::size_t>{3});
}

}  // namespace facetally
