#include "engine/live_view.h"

#include "render/json_lines.h"

namespace facetally {
namespace {

constexpr std::size_t kFramesForRate = 50;

}  // namespace

void LiveView::OnEvent(const Event& event) {
  events_.Publish(EventJson(name_, event));
  tracks_.OnEvent(event);
}

void LiveView::OnFrame(const FrameResult& result) {
  pictures_.Publish(result);
  tracks_.OnFrame(result);
  const std::scoped_lock lock(mutex_);
  arrivals_s_.push_back(clock_.seconds());
  if (arrivals_s_.size() > kFramesForRate) arrivals_s_.pop_front();
  const double span_s = arrivals_s_.back() - arrivals_s_.front();
  status_ = {"running",
             "",
             span_s > 0 ? static_cast<double>(arrivals_s_.size() - 1) / span_s : 0,
             status_.frames + 1,
             source_ != nullptr ? source_->dropped() : 0,
             result.frame.picture.size(),
             result.faces,
             result.frame.repeated};
}

void LiveView::NoSignal(const std::string& state, const std::optional<std::string>& trouble) {
  pictures_.Publish({});
  const std::scoped_lock lock(mutex_);
  status_.state = state;
  status_.trouble = trouble.value_or(status_.trouble);
  status_.fps = 0;
  status_.standby = false;
  status_.faces.clear();
  arrivals_s_.clear();
}

void LiveView::OnGap(const Moment& /*moment*/) { NoSignal("reconnecting", std::nullopt); }

void LiveView::OnOutage(const std::optional<Error>& trouble) {
  if (trouble) NoSignal(status().frames == 0 ? "connecting" : "reconnecting", trouble->what());
}

void LiveView::OnEnded(const SourceOutcome& outcome) {
  NoSignal(outcome.failure ? "failed" : "ended", outcome.failure ? outcome.failure->what() : "");
}

TrackRecord LiveView::RequireTrack(TrackId track) const {
  if (std::optional<TrackRecord> record = tracks_.Find(track)) return std::move(*record);
  throw Error(ErrorKind::kNotFound, "that face left a while ago; look for it among the sightings");
}

SourceStatus LiveView::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

}  // namespace facetally
