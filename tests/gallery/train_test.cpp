#include <doctest/doctest.h>

#include "gallery/train/audit.h"
#include "gallery/train/strangers.h"
#include "gallery/train/tune.h"
#include "recognition/vote.h"
#include "support/made_up_people.h"

namespace facetally {
namespace {

using test::FaceOf;

// Strangers at 0.40, 0.41 and so on from P1.
std::vector<Embedding> Strangers(unsigned count, float nearest = 0.4F) {
  std::vector<Embedding> strangers(count);
  for (unsigned i = 0; i < count; ++i)
    strangers[i] = FaceOf(1, i, nearest + 0.01F * static_cast<float>(i));
  return strangers;
}

CalibrationResult CalibratedOn(const std::vector<Embedding>& strangers, double rate) {
  const auto identify = [&](double threshold) {
    const Recogniser recogniser(*test::RecogniserOf(1), threshold);
    StrangerDecisions decisions;
    for (const Embedding& face : strangers)
      decisions.push_back(Judge(std::array{SightingFace{face}}, recogniser));
    return decisions;
  };
  return Calibrate(identify, 0.5, rate);
}

void AddFile(Gallery& gallery, PersonId person, const std::string& file, const Embedding& face) {
  const Sample sample{0, 1, face};
  gallery.AddSamples(person, {file, file, 0, 1}, {&sample, 1});
}

}  // namespace

TEST_CASE("calibration lets just the asked share of strangers through") {
  const CalibrationResult result = CalibratedOn(Strangers(40), 0.05);
  CHECK(result.accepted == 2);
  CHECK(result.threshold == doctest::Approx(0.42).epsilon(0.001));
  CHECK_FALSE(result.too_few);
}

TEST_CASE("too few strangers can tighten the threshold but never loosen it") {
  const CalibrationResult near = CalibratedOn(Strangers(10), 0.001);
  CHECK(near.too_few);
  CHECK(near.threshold < 0.4);
  CHECK(CalibratedOn(Strangers(10, 0.8F), 0.001).threshold == 0.5);
  CHECK(StrangersNeededFor(0.001) == 1000);
}

TEST_CASE("an enrolled person among the strangers is left out") {
  std::vector<Embedding> strangers = Strangers(10, 0.8F);
  strangers.push_back(FaceOf(1, 0));
  const CalibrationResult result = CalibratedOn(strangers, 0.001);
  CHECK(result.not_strangers.at(0).first == 10);
  CHECK(result.threshold == 0.5);
}

TEST_CASE("the audit finds a wrong file and two names for one face, and nothing else") {
  Gallery gallery;
  const PersonId first = test::AddPerson(gallery, 1, 3);
  test::AddPerson(gallery, 2, 3);
  AddFile(gallery, first, "right", FaceOf(1, 50));
  AddFile(gallery, first, "also right", FaceOf(1, 51));
  FitEveryone(gallery, {}, NoProgress);
  CHECK(FindSuspects(gallery, test::Plain()).empty());
  CHECK(FindDoubles(gallery, test::Plain()).empty());

  AddFile(gallery, first, "wrong", FaceOf(2, 50));
  AddFile(gallery, gallery.AddPerson("Alias"), "alias", FaceOf(1, 52));
  FitEveryone(gallery, {}, NoProgress);
  const std::vector<Suspect> suspects = FindSuspects(gallery, test::Plain());
  REQUIRE(suspects.size() == 1);
  CHECK(suspects[0].origin.label == "wrong");
  CHECK(suspects[0].resembles == "P2");
  const std::vector<Double> doubles = FindDoubles(gallery, test::Plain());
  REQUIRE(doubles.size() == 1);
  CHECK(doubles[0].first + " " + doubles[0].second == "P1 Alias");
}

TEST_CASE("two parts of one clip are nothing to tune on, and two files are") {
  Gallery gallery;
  test::AddPerson(gallery, 2, 3);
  const PersonId person = gallery.AddPerson("P1");
  AddFile(gallery, person, "clip", FaceOf(1, 0));
  AddFile(gallery, person, "clip", FaceOf(1, 1));
  CHECK_FALSE(TuneOnGallery(gallery, Method::kDelm, {}));
  AddFile(gallery, person, "another", FaceOf(1, 2));
  CHECK(TuneOnGallery(gallery, Method::kDelm, {}).value_or(TuningResult()).held_out == 3);
}

TEST_CASE("a GELML21 gallery rejects strangers, grows, and shrinks to one person and to none") {
  Gallery gallery;
  TrainingSettings{Method::kGelml21,
                   TrainingOptions{{.width = 7}, {.nodes = 100, .graph = 1, .ridge = 1}},
                   std::nullopt}
      .Store(gallery);
  const auto name_of = [&](unsigned person) {
    return Judge(std::array{SightingFace{FaceOf(person, 99)}}, Recogniser(gallery, test::Plain()))
        .name();
  };
  for (unsigned person = 1; person <= 3; ++person) {
    const PersonId id = test::AddPerson(gallery, person, person == 2 ? 1 : 20);
    FitAfterGrowth(gallery, {&id, 1}, {});
    for (unsigned known = 1; known <= person; ++known)
      CHECK(name_of(known) == "P" + std::to_string(known));
    CHECK_FALSE(name_of(50));
  }
  CHECK(gallery.Setting("gelml21.model"));
  CHECK(TrainingSettings::Load(gallery).tuned.value_or(TrainingOptions()).delm.width == 7);
  for (const unsigned person : {1, 3, 2}) {
    CHECK(name_of(2) == "P2");
    gallery.RemovePerson(gallery.Require("P" + std::to_string(person)).id);
    FitEveryone(gallery, {}, NoProgress);
    CHECK_FALSE(name_of(person));
  }
  CHECK_FALSE(gallery.Setting("gelml21.model"));
}

}  // namespace facetally
