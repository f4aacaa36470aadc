#include "engine/substream.h"

#include "media/input/reconnecting_source.h"
#include "media/input/source_name.h"
#include "media/input/standby_reader.h"
#include "util/log.h"

namespace facetally {
namespace {

// A cell is a third of the smallest face that 1080p shows.
const cv::Size kThumbnailCells(160, 90);
constexpr double kAfterMotionS = 3;
constexpr double kAfterFaceS = 10;  // They may only have turned away.
constexpr double kAfterFaceMovedS = 300;
constexpr double kCompareEveryS = 1;
constexpr int kUnlikeViewsToWarn = 5;

cv::Mat CellsIn(const std::vector<Zone>& zones) {
  cv::Mat_<std::uint8_t> cells(kThumbnailCells);
  for (auto cell = cells.begin(); cell != cells.end(); ++cell)
    *cell = LiesInZone(cv::Rect(cell.pos(), cv::Size(1, 1)), kThumbnailCells, zones) ? 1 : 0;
  return cells;
}

std::unique_ptr<Source> OpenPromptStream(const std::string& address, const SourceOptions& options,
                                         const std::stop_token& stop) {
  auto stream = std::make_unique<VideoReader>(address, options, stop);
  if (!stream->info().live || stream->arrives_in_segments()) {
    throw BadInput("{} is a file, a snapshot or a playlist, and would show motion too late",
                   PublicName(address));
  }
  return stream;
}

}  // namespace

Substream::Substream(const SourceConfig& camera, std::string name, WarningHandler warn)
    : name_(std::move(name)),
      warn_(std::move(warn)),
      ignored_(CellsIn(camera.pipeline.ignored)),
      printed_clock_(kThumbnailCells),
      moved_s_(-kAfterMotionS),
      thread_([this, camera](const std::stop_token& stop) {
        try {
          Follow(camera.substream, camera.source, stop);
        } catch (const std::exception& error) {
          if (stop.stop_requested()) return;
          warn_(Caution("{} is watched without its substream until facetally starts again: {}",
                        name_, error.what()));
          const std::scoped_lock lock(mutex_);
          silent_s_ = 0;
        }
      }) {}

void Substream::Follow(const std::string& address, SourceOptions options,
                       const std::stop_token& stop) {
  options.threads = 1;
  options.give_up_s = 0;
  options.on_outage = [this](const std::optional<Error>& trouble) {
    if (!trouble) return log::Info("The substream of {} is connected.", name_);
    log::Info("The substream of {} is down, so the large stream is decoded meanwhile: {}", name_,
              trouble->what());
    const std::scoped_lock lock(mutex_);
    silent_s_ = 0;
  };
  ReconnectingSource stream(PublicName(address),
                            std::bind_front(OpenPromptStream, address, options), options, stop);
  while (const std::optional<Frame> frame = stream.Read())
    Look(frame->picture.Rotated(options.rotation));
}

bool Substream::HasMoved(const MotionThumbnail& now, const MotionThumbnail& before, double now_s) {
  const cv::Mat moved = printed_clock_.Without(now.CellsMovedSince(before), now_s);
  if (!IsMotion(moved)) return false;
  if (now_s - logged_s_ >= kAfterMotionS) {
    logged_s_ = now_s;
    std::vector<cv::Point> cells;
    cv::findNonZero(moved, cells);
    cv::Rect2d place;
    for (const cv::Point& cell : cells) place |= cv::Rect2d(cell.x, cell.y, 1, 1);
    const cv::Size2d whole = kThumbnailCells;
    log::Debug("substream", "motion at {} in [{:.2f}, {:.2f}, {:.2f}, {:.2f}]", name_,
               place.x / whole.width, place.y / whole.height, place.width / whole.width,
               place.height / whole.height);
  }
  return true;
}

void Substream::Look(const Picture& small) {
  MotionThumbnail now(small, ignored_);
  const std::scoped_lock lock(mutex_);
  const double now_s = clock_.seconds();
  const bool was_silent = std::exchange(silent_s_, now_s + kStandbyLeadS).value_or(now_s) < now_s;
  const bool moved = was_silent || (scene_ && HasMoved(now, *scene_, now_s));
  if (moved) moved_s_ = now_s;
  if (moved || !scene_) scene_ = std::move(now);
}

// The small stream of another camera would hide every visit.
void Substream::CompareViews(const Picture& large) {
  const double now_s = clock_.seconds();
  if (now_s - compared_s_ < kCompareEveryS) return;
  compared_s_ = now_s;
  const MotionThumbnail view(large, ignored_);
  std::unique_lock lock(mutex_);
  if (!scene_ || now_s > silent_s_ || now_s - moved_s_ < kAfterMotionS) return;
  unlike_views_ = view.Resembles(*scene_) ? 0 : unlike_views_ + 1;
  if (unlike_views_ != kUnlikeViewsToWarn) return;
  lock.unlock();
  warn_(
      Caution("the substream of {} shows another view, so the large stream is decoded meanwhile; "
              "check its URL, and that the camera does not crop it",
              name_));
}

// Whoever has moved is there for minutes, however still they sit. A poster soon proves still.
bool Substream::ShowsSomebody(const FrameResult& result) {
  still_.Update(result);
  const double time_s = result.frame.moment.time_s;
  bool somebody = false;
  for (const FaceResult& seen : result.faces) {
    Face& face = faces_.try_emplace(seen.track, Face{time_s + StillFaces::kStillS}).first->second;
    face.last_s = time_s;
    if (still_.IsMoving(seen.track)) face.counts_until_s = time_s + kAfterFaceMovedS;
    somebody =
        somebody || (seen.decision.liveness != Liveness::kPicture && time_s < face.counts_until_s);
  }
  std::erase_if(faces_,
                [&](const auto& face) { return time_s - face.second.last_s > kAfterFaceS; });
  return somebody;
}

void Substream::OnFrame(const FrameResult& result) {
  CompareViews(result.frame.picture);
  if (!ShowsSomebody(result)) return;
  const std::scoped_lock lock(mutex_);
  occupied_until_s_ = clock_.seconds() + kAfterFaceS;
}

bool Substream::NeedsDecoding() {
  const std::scoped_lock lock(mutex_);
  const double now_s = clock_.seconds();
  if (!silent_s_) silent_s_ = now_s + kStandbyLeadS;  // The large stream has opened first.
  return now_s > silent_s_ || unlike_views_ > 0 || now_s - moved_s_ < kAfterMotionS ||
         now_s < occupied_until_s_;
}

}  // namespace facetally
