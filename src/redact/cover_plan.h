#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "pipeline/files/whole_tracks.h"

namespace facetally {

struct FrameCovers {
  std::vector<cv::Rect> hidden;
  std::vector<cv::Rect> shown;   // Faces that no cover's margin may spill over.
  std::vector<cv::Rect> others;  // Faces that are hidden even where they overlap those.
};

// What to cover in each frame of a clip, decided once all of it has been seen. Everything that
// might be a face is covered, from a little before it is found until a little after, but never
// across a cut. Only the tracks that may be shown are spared.
class CoverPlan : public Sink {
 public:
  void OnFrame(const FrameResult& result) override;

  // Call it once the clip has ended, for each track that may be seen.
  void Show(const WholeTrack& track);
  std::size_t frames() const { return frames_.size(); }
  // For the frame with that index, counted from 0.
  FrameCovers CoversAt(std::size_t frame) const;

 private:
  struct Face {
    cv::Rect2f box;
    TrackId track{};        // 0 for what only the search saw.
    bool doubtful = false;  // More often the back of a head, a hand or a coat than a face.
  };
  struct Seen {
    double time_s = 0;
    std::int64_t shot = 0;
    cv::Rect bounds;
    std::vector<Face> faces;
  };

  bool IsShown(const Face& face, double time_s) const;
  std::vector<cv::Rect> ShownIn(const Seen& frame) const;
  // Whether it is covered for its own sake, and not just another glimpse of a face that is shown.
  bool NeedsCover(const Face& face, const Seen& frame) const;
  bool LiesOnShown(const cv::Rect2f& box, const Seen& frame) const;
  // Whether a face from a nearby frame is already covered, shown or tracked in this one.
  bool IsAccountedFor(const Face& face, const Seen& frame,
                      std::span<const cv::Rect2f> covered) const;

  std::vector<Seen> frames_;
  std::map<TrackId, TimeSpan> shown_;
};

// The area that hides a face with its hair, ears and chin, `age_s` after it was seen there.
cv::Rect CoverFor(const cv::Rect2f& face, double age_s, const cv::Rect& bounds);

}  // namespace facetally
