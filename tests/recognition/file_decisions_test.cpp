#include "recognition/file_decisions.h"

#include <doctest/doctest.h>

#include "support/made_up_people.h"

namespace facetally {
namespace {

TrackEvidence TrackOf(const Embedding& face) { return {std::vector<SightingFace>(3, {face})}; }

// The usual faces after that many tracks of the face.
UsualFaces UsualAfter(int tracks, const Embedding& face, const Recogniser& recogniser) {
  UsualFaces usual;
  const std::array file{TrackOf(face)};
  while (tracks-- > 0) usual.Add(file.front(), JudgeFile(file, {}, recogniser).front());
  return usual;
}

}  // namespace

TEST_CASE("a near miss is named if it is like the person's usual face in the archive") {
  const auto recogniser = test::RecogniserOf(2);
  const auto name = [&](const Embedding& face, const UsualFaces& usual) {
    return JudgeFile(std::array{TrackOf(face)}, {}, *recogniser, usual).front().person();
  };
  // With one shot they lie on one line from the enrolled face, as a change of light would put them.
  const Embedding near_miss = test::FaceOf(1, 7, 0.56F);
  const UsualFaces usual = UsualAfter(3, test::FaceOf(1, 7, 0.3F), *recogniser);
  CHECK(name(near_miss, {}) == 0);
  CHECK(name(near_miss, usual) == 1);
  CHECK(name(test::FaceOf(1, 8, 0.56F), usual) == 0);
  CHECK(name(test::FaceOf(1, 7, 0.7F), usual) == 0);
  CHECK(name(near_miss, UsualAfter(2, test::FaceOf(1, 7, 0.3F), *recogniser)) == 0);
  CHECK(name(near_miss, UsualAfter(9, test::FaceOf(1, 7, 0.47F), *recogniser)) == 0);
}

TEST_CASE("two tracks in one frame do not share a name") {
  std::array file{TrackOf(test::FaceOf(1, 1, 0.4F)), TrackOf(test::FaceOf(1, 2, 0.2F))};
  file[1].beside = {0};
  const std::vector<Decision> decisions = JudgeFile(file, {}, *test::RecogniserOf(2));
  CHECK(decisions[0].person() == 0);
  CHECK(decisions[1].person() == 1);
}

}  // namespace facetally
