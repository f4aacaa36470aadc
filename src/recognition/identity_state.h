#pragma once

#include <cstdint>

// Who a track is, and how sure that is, as one state machine. docs/how-it-works.md draws it.
namespace facetally {

enum class IdentityState : std::uint8_t {
  // The vote alone decides between these five.
  kNew,        // Its first faces are on their way.
  kUndecided,  // They have not settled it, or have not come.
  kNamed,
  kNearMiss,  // Unknown, but close to a name.
  kStranger,
  // These hold until the next face that fits.
  kDisputed,    // Its last face voted against its name, which a good look withholds.
  kSuspect,     // Its last face did not look like the others. The decision stands.
  kUnverified,  // It may have passed to another person, so any name is withheld.
  // It has passed to another person. The track ends, and that face starts a new one.
  kReplaced,
};

enum class Evidence : std::uint8_t {
  kNone,            // Time has passed, or the gallery has changed.
  kBreak,           // A cut, a leap, a gap, or a change of look or colours.
  kUnconfirmedCut,  // The first face after a cut did not show that it is the same person.
  kFittingFace,
  kDissentingFace,  // It fits the track's other faces, but does not vote for their name.
  kOddFace,         // A good face that does not fit them.
};

// Whether the face in view may be somebody else's than the track's earlier ones.
constexpr bool MayHaveSwitched(IdentityState state) {
  return state == IdentityState::kSuspect || state == IdentityState::kUnverified;
}

// `by_vote` is the state that the track's image set stands for, after this evidence.
constexpr IdentityState NextState(IdentityState state, Evidence evidence, IdentityState by_vote) {
  using enum IdentityState;
  const bool in_doubt = MayHaveSwitched(state);
  switch (evidence) {
    case Evidence::kBreak:
      return kUnverified;
    case Evidence::kUnconfirmedCut:
      return kReplaced;
    case Evidence::kFittingFace:
      return by_vote;
    case Evidence::kDissentingFace:
      return kDisputed;
    case Evidence::kOddFace:
      // One odd face in a steady track is more likely a hand or a grimace than another person.
      return in_doubt ? kReplaced : kSuspect;
    case Evidence::kNone:
      break;
  }
  return in_doubt || state == kDisputed ? state : by_vote;
}

}  // namespace facetally
