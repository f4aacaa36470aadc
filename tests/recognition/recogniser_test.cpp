#include <doctest/doctest.h>

#include "recognition/gallery_pack.h"
#include "recognition/image_set.h"
#include "support/made_up_people.h"

namespace facetally {
namespace {

using test::FaceOf;

Decision DecisionOn(const std::vector<Embedding>& faces, const Recogniser& recogniser) {
  std::vector<SightingFace> set(faces.size());
  for (std::size_t i = 0; i < faces.size(); ++i) set[i].embedding = faces[i];
  return Judge(set, recogniser);
}

}  // namespace

TEST_CASE("the threshold tightens as the gallery grows, unless the user fixed it") {
  Gallery gallery;
  test::AddPerson(gallery, 1, 1);
  CHECK(ComparisonFor(gallery, test::Scale()).threshold() == doctest::Approx(0.5));
  for (unsigned person = 2; person <= 100; ++person) test::AddPerson(gallery, person, 1);
  CHECK(ComparisonFor(gallery, test::Scale()).threshold() == doctest::Approx(0.47));
  CHECK(ComparisonFor(gallery, test::Scale(), 0.2).threshold() == 0.2);
}

TEST_CASE("people with one sample hold their own beside people with many") {
  Gallery gallery;
  for (unsigned person = 1; person <= 8; ++person) {
    test::AddPerson(gallery, person, person % 2 == 0 ? 1 : 60);
  }
  FitEveryone(gallery, {}, NoProgress);
  const Recogniser recogniser(gallery, test::Plain());
  for (unsigned person = 1; person <= 8; ++person) {
    CHECK(DecisionOn({FaceOf(person, 99)}, recogniser).name() == "P" + std::to_string(person));
    CHECK(DecisionOn({FaceOf(100 + person, 0)}, recogniser).state == State::kUnknown);
  }
}

TEST_CASE("in a big gallery a newcomer is fitted alone") {
  Gallery gallery;
  for (unsigned person = 1; person <= 120; ++person) test::AddPerson(gallery, person, 1);
  FitEveryone(gallery, {}, NoProgress);
  const std::optional<std::string> global = gallery.Setting("delm.global");
  const PersonId newcomer = test::AddPerson(gallery, 500, 3);
  FitAfterGrowth(gallery, {&newcomer, 1}, {});
  CHECK(gallery.Setting("delm.global") == global);
  CHECK(DecisionOn({FaceOf(500, 9)}, Recogniser(gallery, test::Plain())).name() == "P500");
}

TEST_CASE("the shortlist finds the person that asking everyone finds") {
  Gallery gallery;
  for (unsigned person = 1; person <= 200; ++person)
    test::AddPerson(gallery, person, 1 + person % 4);
  FitEveryone(gallery, {}, NoProgress);
  const Recogniser fast(gallery, test::Plain());
  const Recogniser reference(gallery, test::Plain(), /*exhaustive=*/true);
  for (unsigned person = 150; person <= 250; ++person) {
    const Embedding face = FaceOf(person, 9, 0.3F);
    CHECK(fast.Nearest(face).value_or(Match()).person ==
          reference.Nearest(face).value_or(Match{-1, ""}).person);
  }
}

TEST_CASE("after a removal the models are as if that person had never been enrolled") {
  Gallery never;
  Gallery removed;
  for (Gallery* gallery : {&never, &removed}) test::AddPerson(*gallery, 1, 4);
  const PersonId leaver = test::AddPerson(removed, 2, 4);
  FitEveryone(removed, {}, NoProgress);
  removed.RemovePerson(leaver);
  for (Gallery* gallery : {&never, &removed}) FitEveryone(*gallery, {}, NoProgress);
  CHECK(removed.Setting("delm.global") == never.Setting("delm.global"));
  std::vector<std::string> models;
  for (const Gallery* gallery : {&never, &removed}) {
    gallery->ForEachModel(std::array<PersonId, 2>{1, 2},
                          [&](const StoredModel& model) { models.emplace_back(model.delm); });
  }
  CHECK(models == std::vector{models.at(0), models.at(0)});
}

TEST_CASE("a name needs more than half of the votes, unknown ones included") {
  const auto recogniser = test::RecogniserOf(2);
  const Decision won = DecisionOn({FaceOf(1, 0), FaceOf(1, 1), FaceOf(50, 0)}, *recogniser);
  CHECK(won.name() == "P1");
  CHECK(won.votes == 2);
  CHECK(won.samples == 3);
  CHECK_FALSE(DecisionOn({FaceOf(1, 0), FaceOf(50, 0)}, *recogniser).name());
  CHECK_FALSE(DecisionOn({FaceOf(1, 0), FaceOf(2, 0)}, *recogniser).name());
  CHECK_FALSE(DecisionOn({FaceOf(1, 0), FaceOf(50, 0), FaceOf(51, 0)}, *recogniser).name());
}

TEST_CASE("noisy faces earn a name by their mean, and a steady lookalike does not") {
  const auto recogniser = test::RecogniserOf(1);
  const Embedding near_miss = FaceOf(1, 0, 0.56F);
  CHECK(CastBallot({near_miss}, *recogniser).choice != 0);
  CHECK(DecisionOn({near_miss, near_miss, near_miss}, *recogniser).state == State::kUnknown);
  CHECK(DecisionOn({near_miss, FaceOf(1, 1, 0.56F), FaceOf(1, 2, 0.56F)}, *recogniser).name() ==
        "P1");
}

TEST_CASE("an image set waits for enough faces, stays bounded, and lets old faces go") {
  const auto recogniser = test::RecogniserOf(2);
  ImageSet set({.min_samples = 3, .set_size = 8, .name_early = false});
  for (unsigned shot = 0; shot < 30; ++shot) {
    set.Add(CastBallot({FaceOf(1, shot), 0.9F}, *recogniser), *recogniser);
    CHECK(set.decision().state == (shot < 2 ? State::kPending : State::kKnown));
  }
  CHECK(set.decision().samples == 8);
  for (unsigned shot = 0; shot < 12; ++shot) {
    set.Add(CastBallot({FaceOf(2, shot), 0.8F}, *recogniser), *recogniser);
  }
  CHECK(set.decision().name() == "P2");
}

TEST_CASE("a name does not flicker at the threshold") {
  const auto recogniser = test::RecogniserOf(1);
  ImageSet set({.min_samples = 1, .set_size = 1});
  const auto after = [&](float distance) {
    set.Add(CastBallot({FaceOf(1, 0, distance)}, *recogniser), *recogniser);
    return set.decision().state;
  };
  CHECK(after(0.51F) == State::kUnknown);
  CHECK(after(0.49F) == State::kKnown);
  CHECK(after(0.51F) == State::kKnown);
  CHECK(after(0.55F) == State::kUnknown);
}

TEST_CASE("a name from fewer than three faces needs stronger proof, also at the end") {
  const auto recogniser = test::RecogniserOf(1);
  const auto concluded = [&](int faces, float distance) {
    ImageSet set({});
    for (int i = 0; i < faces; ++i)
      set.Add(CastBallot({FaceOf(1, 0, distance)}, *recogniser), *recogniser);
    return set.Conclusion(*recogniser).state;
  };
  CHECK(concluded(1, 0.4F) == State::kKnown);
  CHECK(concluded(1, 0.49F) == State::kPending);
  CHECK(concluded(3, 0.49F) == State::kKnown);
}

TEST_CASE("unknown takes three good looks, and poor faces never add up to it") {
  const auto recogniser = test::RecogniserOf(1);
  ImageSet set({});
  for (unsigned shot = 0; shot < 11; ++shot) {
    CHECK(set.Conclusion(*recogniser).state == State::kPending);
    Ballot ballot = CastBallot({FaceOf(50, shot)}, *recogniser);
    ballot.good_look = shot >= 8;
    set.Add(ballot, *recogniser);
  }
  CHECK(set.decision().state == State::kUnknown);
}

TEST_CASE("a stranger who is near to everyone shares their camera, and gets no name") {
  const auto filmed = [](const Embedding& face) {
    return MeanEmbedding(std::array{face, test::Direction(99)}, std::array{1.0F, 0.6F});
  };
  Gallery gallery;
  for (unsigned person = 1; person <= 5; ++person) {
    const Sample sample{0, 1, filmed(FaceOf(person, 0, 0))};
    gallery.AddSamples(gallery.AddPerson("P" + std::to_string(person)), {}, {&sample, 1});
  }
  FitEveryone(gallery, {}, NoProgress);
  const Recogniser plain(gallery, test::Plain());
  const Recogniser fitted(gallery, Comparison({.threshold = 0.5, .weights = {0, 0, 1.5}}));
  const Embedding lookalike = filmed(FaceOf(1, 1, 0.62F));
  CHECK(DecisionOn({lookalike}, plain).name() == "P1");
  CHECK_FALSE(DecisionOn({lookalike}, fitted).name());
  CHECK(DecisionOn({filmed(FaceOf(1, 1, 0.3F))}, fitted).name() == "P1");
}

}  // namespace facetally
