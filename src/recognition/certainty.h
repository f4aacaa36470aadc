#pragma once

#include <cstdint>

namespace facetally {

// How sure it is that two image sets show one person. Every use asks for one of these, and
// Comparison::Within turns it into a distance. docs/how-it-works.md has the same table.
enum class Certainty : std::uint8_t {
  kNone,         // They are two people. Only then is a face shown as surely a stranger's.
  kConceivable,  // An unbroken track goes on, and photos that the user gave together are enrolled.
  kPossible,     // One face votes for a person.
  kLikely,       // Tracks of files are grouped, and a name that was given stays.
  kName,         // A name is given, a track goes on after a break, and a visit goes on.
  kSure,         // A face is shown, learnt, erased, grouped at a camera, or named from one look.
  kVerySure,     // A face takes over another's votes, correction or rejection.
  kBeyondDoubt,  // Two faces in one picture are one person, as in a mirror.
};

}  // namespace facetally
