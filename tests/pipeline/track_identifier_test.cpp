#include "pipeline/track_identifier.h"

#include <doctest/doctest.h>

#include "support/made_up_people.h"

namespace facetally {
namespace {

using test::FaceOf;

constexpr BoxTrackId kChain{1};

Palette PaletteOf(int grey) {
  return {Picture(cv::Mat(50, 50, CV_8UC3, cv::Scalar::all(grey))), {0, 0, 50, 50}};
}

// One of the tracker's tracks, frame by frame, starting as a settled P1.
struct OneTrack {
  OneTrack() {
    for (unsigned shot = 0; shot < 6; ++shot) See(FaceOf(1, shot));
  }

  FaceResult See(std::optional<Embedding> embedding, bool in_doubt = false) {
    const Observation observation{
        {kChain, {{0, 0, 50, 50}, {}, 0.9F}, in_doubt ? doubt : Presence::kDetected},
        quality,
        palette,
        true,
        {},
        std::move(embedding)};
    ++frame;
    last = identifier.Update({frame, 0.1 * frame, std::nullopt}, {observation}, recogniser);
    for (const Event& event : last.events) kinds.push_back(event.kind);
    return last.faces.at(0);
  }

  std::shared_ptr<const Recogniser> recogniser = test::RecogniserOf(2);
  PipelineOptions options;
  DistanceScale distances{.threshold = 0.5};
  TrackIdentifier identifier{options, distances};
  Palette palette = PaletteOf(100);
  Presence doubt = Presence::kDetectedAfterBreak;
  Quality quality{0.9F, std::nullopt};
  TrackIdentifier::Outcome last;
  std::vector<EventKind> kinds;
  int frame = 0;
};

}  // namespace

TEST_CASE_FIXTURE(OneTrack, "a track appears, is identified once, settles and leaves") {
  CHECK(kinds == std::vector{EventKind::kAppeared, EventKind::kIdentified});
  CHECK(last.priorities.at(kChain) == SamplingPriority::kSettled);
  const Event left = identifier.Close().at(0);
  CHECK(left.kind == EventKind::kLeft);
  CHECK(left.decision.name() == "P1");
  CHECK(left.track.frames == 6);
}

TEST_CASE_FIXTURE(OneTrack, "a stranger in a doubtful track is never given its name") {
  const FaceResult stranger = See(FaceOf(50, 0), /*in_doubt=*/true);
  CHECK(stranger.track == TrackId{2});
  CHECK_FALSE(stranger.decision.name());
}

TEST_CASE_FIXTURE(OneTrack, "a dissolve ends the track in the same place, whoever is enrolled") {
  SUBCASE("named") {}
  SUBCASE("unknown") { recogniser = test::RecogniserOf(0); }
  std::vector<std::int64_t> tracks;
  for (int step = 1; step <= 10; ++step) {  // Each face is very like the one before.
    const FaceResult face = See(FaceOf(1, 9, 0.07F * static_cast<float>(step)));
    tracks.push_back(NumberOf(face.track));
    CHECK((step < 8 || !face.decision.name()));
  }
  CHECK(tracks == std::vector<std::int64_t>{1, 1, 1, 1, 1, 1, 1, 2, 2, 2});
}

TEST_CASE_FIXTURE(OneTrack, "a doubt that the face dispels does not interrupt the name") {
  CHECK(See(FaceOf(1, 9), /*in_doubt=*/true).decision.name() == "P1");
  CHECK(kinds.size() == 2);
}

TEST_CASE_FIXTURE(OneTrack, "a doubt that cannot be checked withholds the name until it can") {
  CHECK(See(std::nullopt, /*in_doubt=*/true).decision.state == State::kPending);
  CHECK(kinds.back() == EventKind::kIdentified);
  CHECK(See(std::nullopt).decision.state == State::kPending);
  const FaceResult again = See(FaceOf(1, 9));
  CHECK(again.track == TrackId{1});
  CHECK(again.decision.name() == "P1");
}

TEST_CASE_FIXTURE(OneTrack, "a swap that raised no doubt heals at the second odd face") {
  CHECK(See(FaceOf(2, 0)).track == TrackId{1});
  CHECK(last.priorities.at(kChain) == SamplingPriority::kEager);
  CHECK(See(FaceOf(2, 1)).track == TrackId{2});
  See(FaceOf(2, 2));
  CHECK(See(FaceOf(2, 3)).decision.name() == "P2");
}

TEST_CASE_FIXTURE(OneTrack, "a track's identity goes through the states that the manual draws") {
  using enum IdentityState;
  CHECK(See(std::nullopt).identity == kNamed);
  quality.frontal = false;
  CHECK(See(MeanEmbedding(std::array{FaceOf(1, 7, 0), FaceOf(2, 7, 0)}, std::array{0.8F, 1.0F}))
            .identity == kDisputed);
  quality.frontal = true;
  CHECK(See(std::nullopt).identity == kDisputed);
  CHECK(See(FaceOf(1, 8)).identity == kNamed);
  CHECK(See(FaceOf(50, 0)).identity == kSuspect);
  CHECK(See(std::nullopt, /*in_doubt=*/true).identity == kUnverified);
  CHECK(See(FaceOf(50, 1)).identity == kNew);  // Of the track that replaced it.
  See(FaceOf(50, 2));
  CHECK(See(FaceOf(50, 3)).identity == kStranger);
}

TEST_CASE_FIXTURE(OneTrack, "a stranger's track does not take in the person who is nearest to it") {
  recogniser = test::RecogniserOf(1);
  for (unsigned shot = 0; shot < 3; ++shot) See(FaceOf(50, shot), /*in_doubt=*/shot == 0);
  const FaceResult face = See(FaceOf(1, 9), /*in_doubt=*/true);
  CHECK(face.track == TrackId{3});
  CHECK(face.decision.name() == "P1");
}

TEST_CASE_FIXTURE(OneTrack, "a name is withheld once the colours have drifted far, unchecked") {
  palette = PaletteOf(125);
  CHECK(See(std::nullopt).decision.name() == "P1");
  palette = PaletteOf(150);
  CHECK(See(std::nullopt).decision.state == State::kPending);
  CHECK(See(FaceOf(1, 9)).decision.name() == "P1");
}

TEST_CASE_FIXTURE(OneTrack, "a person's time ends where their name fell into doubt for good") {
  See(std::nullopt, /*in_doubt=*/true);
  See(std::nullopt);
  const TrackSummary track = identifier.Close().at(0).track;
  CHECK(track.last_s == doctest::Approx(0.6));
  CHECK(track.frames == 6);
}

TEST_CASE_FIXTURE(OneTrack, "after a cut, a face that cannot be checked starts a new track") {
  doubt = Presence::kDetectedAfterCut;
  const FaceResult face = See(std::nullopt, /*in_doubt=*/true);
  CHECK(face.track == TrackId{2});
  CHECK(face.decision.state == State::kPending);
}

TEST_CASE_FIXTURE(OneTrack, "a view that was seen a moment ago is named at once, but not later") {
  doubt = Presence::kDetectedAfterCut;
  quality.frontal = false;
  const Embedding profile = FaceOf(1, 7, 0.58F);
  CHECK(See(profile).decision.name() == "P1");
  See(FaceOf(2, 0), /*in_doubt=*/true);
  bool soon = true;
  SUBCASE("soon") {}
  SUBCASE("a minute later") {
    frame += 600;
    soon = false;
  }
  const FaceResult back = See(profile, /*in_doubt=*/true);
  CHECK(back.track == TrackId{3});
  CHECK(back.decision.state == (soon ? State::kKnown : State::kPending));
}

TEST_CASE_FIXTURE(OneTrack, "two faces share a name only if each is beyond doubt") {
  const auto names_with = [&](float distance) {
    std::vector<Observation> both;
    for (const int chain : {5, 6}) {
      both.push_back({{BoxTrackId{chain}, {}},
                      quality,
                      {},
                      true,
                      {},
                      FaceOf(2, chain, chain == 5 ? 0.1F : distance)});
    }
    const auto faces = TrackIdentifier(options, distances).Update({}, both, recogniser).faces;
    return std::pair(faces.at(0).decision.state, faces.at(1).decision.state);
  };
  CHECK(names_with(0.15F) == std::pair(State::kKnown, State::kKnown));
  CHECK(names_with(0.4F) == std::pair(State::kKnown, State::kPending));
}

TEST_CASE_FIXTURE(OneTrack, "a new recogniser takes effect at once") {
  recogniser = test::RecogniserOf(0);
  CHECK(See(std::nullopt).decision.state == State::kUnknown);
  recogniser = test::RecogniserOf(3);
  CHECK(See(std::nullopt).decision.name() == "P1");
}

}  // namespace facetally
