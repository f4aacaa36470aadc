#include "gallery/learning.h"

#include <doctest/doctest.h>

#include "support/made_up_people.h"

namespace facetally {
namespace {

struct Learning {
  Learning() {
    test::AddPerson(gallery, 2, 3);
    FitEveryone(gallery, {}, NoProgress);
  }

  // Five faces round one that is `distance` from the person. Returns how many were learnt.
  std::size_t Offer(unsigned view, float distance, int faces = 5) {
    std::vector<Sample> track;
    for (int shot = 0; shot < faces; ++shot) {
      const std::array parts{test::FaceOf(1, view, distance),
                             test::Direction(100 * view + 500 + shot)};
      track.push_back({0, 1, MeanEmbedding(parts, std::array{1.0F, 0.4F}), "crop"});
    }
    const std::vector<Sample> views = ViewsToLearn(gallery, person, track, test::Plain());
    if (!views.empty()) AddLearnt(gallery, person, views);
    return views.size();
  }

  Gallery gallery;
  PersonId person = test::AddPerson(gallery, 1, 1, 0);
};

TEST_CASE_FIXTURE(Learning, "a sure track adds views, and a doubtful or a short one does not") {
  CHECK(Offer(1, 0.48F) == 0);
  CHECK(Offer(1, 0.3F, 2) == 0);
  CHECK(Offer(1, 0.3F) > 0);
}

TEST_CASE_FIXTURE(Learning, "what was learnt is no stepping stone to faces further away") {
  for (const float distance : {0.2F, 0.3F, 0.38F})
    CHECK(Offer(1, distance) + Offer(2, distance) + Offer(3 + cvRound(100 * distance), distance) >
          0);
  CHECK(Offer(1, 0.5F) == 0);
}

TEST_CASE_FIXTURE(Learning, "learnt views are bounded, and can all be taken back") {
  for (unsigned view = 1; view < 100; ++view) Offer(view, 0.3F);
  CHECK(gallery.Samples(person).size() <= 61);
  CHECK(DropLearnt(gallery, person) > 50);
  CHECK(gallery.Embeddings(person) == std::vector<Embedding>{test::FaceOf(1, 0, 0)});
}

}  // namespace
}  // namespace facetally
