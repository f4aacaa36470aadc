#include <doctest/doctest.h>

#include "gallery/people_edits.h"
#include "history/spool.h"
#include "recognition/vote.h"
#include "support/made_up_people.h"
#include "support/store.h"

namespace facetally {

TEST_SUITE_BEGIN("store");

TEST_CASE("a rejected look-alike loses the name, the person keeps it, and it goes with them") {
  const test::Store store;
  Workspace workspace(ResolveConfig({store.location()}), Workload::kBatch, DeliverWaiting, nullptr,
                      {});
  Gallery gallery = store.Open();
  const Embedding lookalike = test::FaceOf(1, 77, 0.45F);
  const auto name_of = [&](const Embedding& face) {
    const Recogniser recogniser(gallery, test::Plain());
    const Ballot ballot = CastBallot({face}, recogniser);
    return CountBallots({&ballot, 1}, recogniser).name().value_or("nobody");
  };
  gallery.Write([&] {
    test::AddPerson(gallery, 1, 1, 0);
    test::AddPerson(gallery, 2, 1, 0);
    FitEveryone(gallery, {}, NoProgress);
  });
  REQUIRE(name_of(lookalike) == "P1");

  gallery.Write([&] { gallery.AddRejection(1, lookalike, "crop"); });
  CHECK(name_of(lookalike) == "nobody");
  CHECK(name_of(MeanEmbedding(std::vector{lookalike, lookalike, test::FaceOf(1, 78, 0.45F)})) ==
        "nobody");
  for (unsigned shot = 0; shot < 20; ++shot) CHECK(name_of(test::FaceOf(1, shot, 0.3F)) == "P1");
  CHECK(Recogniser(gallery, test::Plain()).RunnerUp(test::Direction(1), 1).value_or(Match()).name ==
        "P2");

  RemovePerson(workspace, "P2", {});
  CHECK(gallery.Rejections().size() == 1);
  gallery.Write([&] {
    const PersonId twin = gallery.AddPerson("Twin");
    gallery.AddSamples(twin, {}, std::vector<Sample>{{0, 1, lookalike, "crop"}});
    FitEveryone(gallery, {}, NoProgress);
  });
  RemovePerson(workspace, "Twin", {});
  CHECK(gallery.Rejections().empty());
}

TEST_CASE("renaming onto a name, and merging someone with themselves, are refused") {
  const test::Store store;
  Workspace workspace(ResolveConfig({store.location()}), Workload::kBatch, DeliverWaiting, nullptr,
                      {});
  workspace.writer().Change([](Gallery& gallery) {
    gallery.Write([&] {
      test::AddPerson(gallery, 1, 1);
      test::AddPerson(gallery, 2, 1);
    });
  });
  CHECK(test::KindOf([&] { RenamePerson(workspace, "P1", "p2"); }) == ErrorKind::kNameTaken);
  CHECK_THROWS(MergePeople(workspace, "P1", PersonId{1}));
  CHECK(ListPeople(workspace).size() == 2);
}

TEST_SUITE_END();

}  // namespace facetally
