#include "recognition/linkage.h"

#include <doctest/doctest.h>

#include <set>

#include "recognition/embedding_rows.h"
#include "support/made_up_people.h"

namespace facetally {
namespace {

// Item i is a face of person i % people.
LinkageInput ManyTracks(unsigned people, unsigned faces, float spread = 0.2F) {
  std::vector<Embedding> embeddings;
  embeddings.reserve(faces);
  for (unsigned i = 0; i < faces; ++i)
    embeddings.push_back(test::FaceOf(i % people, i / people, spread));
  return {EmbeddingRows(embeddings).transpose(),
          std::vector(faces, true),
          std::vector<std::int64_t>(faces),
          {}};
}

}  // namespace

TEST_CASE("linkage gives each person one cluster, also when it must work in blocks") {
  for (const unsigned people : {3U, 200U}) {
    const std::vector<int> clusters = AverageLinkage(ManyTracks(people, 20 * people), 0.55);
    CHECK(std::set(clusters.begin(), clusters.end()).size() == people);
    CHECK(std::equal(clusters.begin() + people, clusters.end(), clusters.begin()));
  }
}

TEST_CASE("a few people stay one cluster each, however often they are seen") {
  const std::vector<int> clusters =
      ClusterByPerson(test::Plain(), [] { return ManyTracks(20, 20'000, 0.31F); });
  CHECK(std::set(clusters.begin(), clusters.end()).size() == 20);
  CHECK(std::equal(clusters.begin() + 20, clusters.end(), clusters.begin()));
}

TEST_CASE("a likeness that joins two faces among few people does not among many") {
  const auto joined_among = [](unsigned people) {
    const std::vector<int> clusters = ClusterByPerson(test::Plain(), [&] {
      LinkageInput input = ManyTracks(people, people, 0);
      input.embeddings.col(1) = Eigen::VectorXf::Map(test::FaceOf(0, 0, 0.53F).data(), 128);
      return input;
    });
    return clusters[0] == clusters[1];
  };
  CHECK(joined_among(100));
  CHECK_FALSE(joined_among(1500));
}

TEST_CASE("faces that share a frame are never one cluster") {
  LinkageInput input = ManyTracks(1, 6);
  input.apart = {{0, 1}, {1, 2}, {0, 2}};
  const std::vector<int> clusters = AverageLinkage(input, 0.55);
  CHECK(std::set(clusters.begin(), clusters.begin() + 3).size() == 3);
  CHECK(std::set(clusters.begin(), clusters.end()).size() == 3);
}

TEST_CASE("unclear faces join a cluster, but form none") {
  LinkageInput input = ManyTracks(2, 6);
  input.clear = {true, false, false, false, false, false};

  const std::vector<int> clusters = AverageLinkage(input, 0.55);
  CHECK(clusters == std::vector{clusters[0], -1, clusters[0], -1, clusters[0], -1});
  CHECK(clusters[0] >= 0);
}

TEST_CASE("what is pinned together stays so, and what is pinned apart too") {
  LinkageInput input = ManyTracks(2, 4);
  input.pinned = {7, 7, 8, 9};
  const std::vector<int> clusters = AverageLinkage(input, 0.55);
  CHECK(clusters[0] == clusters[1]);
  CHECK(std::set(clusters.begin(), clusters.end()).size() == 3);
}

}  // namespace facetally
