#include "pipeline/cast.h"

#include <doctest/doctest.h>

#include "support/made_up_people.h"

namespace facetally {
namespace {

using test::FaceOf;

constexpr DistanceScale kScale{.threshold = 0.5};

Take TakeOf(const Feature& face, double prominence, float x, TimeSpan span = {0, 0}) {
  return {{}, {}, face, prominence, span.start_s, span.end_s, {x, 0.5F}};
}

Footage Photo(std::vector<Take> takes) { return {true, 1, std::move(takes), std::nullopt}; }

}  // namespace

TEST_CASE("the person who recurs leads a set of photos, even where a bystander is larger") {
  const std::vector<Footage> photos{
      Photo({TakeOf(FaceOf(7, 0), 1, 0.2F), TakeOf(FaceOf(1, 0), 0.8, 0.6F)}),
      Photo({TakeOf(FaceOf(1, 1), 1, 0.5F)})};
  const std::vector<CastMember> cast = GroupTakes(photos, kScale);
  REQUIRE(cast.size() == 2);
  CHECK(FindLead(cast) == 1);
  CHECK(cast[1].takes.size() == 2);
}

TEST_CASE("twins in one picture stay two people, numbered from the left, and neither leads") {
  const std::vector<Footage> photos{
      Photo({TakeOf(FaceOf(1, 0), 1, 0.7F), TakeOf(FaceOf(1, 1), 0.9, 0.3F)})};
  const std::vector<CastMember> cast = GroupTakes(photos, kScale);
  REQUIRE(cast.size() == 2);
  CHECK(cast[0].takes[0].take->place.x == 0.3F);
  CHECK_FALSE(FindLead(cast));
}

TEST_CASE("a person who leaves a clip and returns is one member") {
  const std::vector<Footage> clip{
      {false,
       100,
       {TakeOf(FaceOf(1, 0), 0.35, 0.5F, {0, 1}), TakeOf(FaceOf(2, 0), 0.3, 0.5F, {1.1, 2}),
        TakeOf(FaceOf(1, 1), 0.35, 0.5F, {2.1, 3})},
       std::nullopt}};
  const std::vector<CastMember> cast = GroupTakes(clip, kScale);
  CHECK(cast.size() == 2);
  CHECK(FindLead(cast) == 0);
}

TEST_CASE("picking takes the best first, and no duplicate or known face") {
  const std::vector<Sample> faces{{0, 0.5F, FaceOf(1, 0)},
                                  {0, 0.9F, FaceOf(1, 0)},
                                  {0, 0.6F, FaceOf(1, 1)},
                                  {0, 1, FaceOf(1, 2)}};
  const std::vector<Feature> known{FaceOf(1, 2)};
  CHECK(PickVaried(faces, known, 10, 0.03) == std::vector<std::size_t>{1, 2});
  CHECK(PickVaried(faces, {}, 1, 0.03) == std::vector<std::size_t>{3});
}

}  // namespace facetally
