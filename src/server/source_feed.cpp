#include "server/source_feed.h"

#include "sinks/json_lines.h"

namespace facetally {
namespace {

constexpr std::size_t kFramesForRate = 50;

}  // namespace

void SourceFeed::OnEvent(const Event& event) {
  events_.Publish(EventJson(name_, event));
  visits_.OnEvent(event);
}

void SourceFeed::OnFrame(const FrameResult& result) {
  pictures_.Publish(result);
  visits_.OnFrame(result);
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
             result.faces};
}

void SourceFeed::GoDark(const std::string& state, const std::optional<std::string>& trouble) {
  pictures_.Publish({});
  const std::scoped_lock lock(mutex_);
  status_.state = state;
  status_.trouble = trouble.value_or(status_.trouble);
  status_.fps = 0;
  status_.faces.clear();
  arrivals_s_.clear();
}

void SourceFeed::OnGap(const Moment& /*moment*/) { GoDark("reconnecting", std::nullopt); }

void SourceFeed::SetReconnecting(const std::string& trouble) {
  GoDark(status().frames == 0 ? "connecting" : "reconnecting", trouble);
}

void SourceFeed::SetEnded(const std::optional<std::string>& failure) {
  GoDark(failure ? "failed" : "ended", failure.value_or(""));
}

SourceStatus SourceFeed::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

}  // namespace facetally
