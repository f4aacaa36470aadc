#pragma once

#include <optional>
#include <vector>

#include "face/search.h"

// The search for faces that are to be hidden. It also looks for those that are tiny, fill the
// picture, lie in shadow, lean, or are on their side or upside down. No look is left out because
// another has found something, or because nothing has moved.
namespace facetally {

// Boxes that overlap by more than this show one face. A small one inside a large one need not.
inline constexpr float kOneCover = 0.3F;

// Several looks may each give a box for one face.
std::vector<Detection> SearchPhotoToHide(const Detector& detector, const Picture& picture);

// Takes one source's frames.
class HidingSearch {
 public:
  // The detector must outlive it. Frames are searched at up to that long side.
  HidingSearch(const Detector& detector, int finest_px)
      : detector_(detector), finest_px_(finest_px) {}

  // Does now whatever would delay the first search of frames of that size.
  void Prepare(cv::Size frame);

  // With `all`, it takes every look. Otherwise it takes those whose turn has come, which suits a
  // caller who can follow a face back in time, for kLongestPauseS.
  std::vector<Detection> Search(const Picture& picture, double time_s, bool all);
  static constexpr double kLongestPauseS = 1;

 private:
  enum class Kind : std::uint8_t { kPlain, kLifted, kTurned };
  struct Look {
    View view;
    Kind kind = Kind::kPlain;
    double every_s = 0;
    double taken_s = -kLongestPauseS;
  };

  void LayOut(cv::Size frame);

  const Detector& detector_;
  int finest_px_;
  cv::Size size_;
  std::vector<Look> looks_;
  HeldSizes held_;
};

// The face at that place, if any of a few small windows shows one.
std::optional<Detection> LookCloser(const Detector& detector, const Picture& picture,
                                    const Detection& expected);

}  // namespace facetally
