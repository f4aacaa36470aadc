#include "history/sighting_log.h"

#include <glib.h>

#include <algorithm>
#include <utility>

#include "history/spool.h"
#include "media/input/source_name.h"
#include "util/log.h"
#include "util/sleep.h"
#include "util/text.h"

namespace facetally {
namespace {

constexpr std::size_t kMostNoted = 200;  // Their crops are not encoded yet.
constexpr std::size_t kLabelsRemembered = 2000;
constexpr double kRetryS = 1;
constexpr double kExpiryEveryS = 20;
constexpr double kCopyEveryS = 0.5;

const std::string& LabelOf(const TrackRecord& track) { return track.label; }
const std::string& LabelOf(const TrackReport& report) { return report.sighting.label; }

// A track's later report takes the place of its earlier one. Returns whether there was room.
template <typename Track>
bool Enqueue(std::deque<Track>& queue, Track track, std::size_t most) {
  const auto earlier = std::ranges::find_if(
      queue, [&](const Track& other) { return LabelOf(other) == LabelOf(track); });
  if (earlier == queue.end() && queue.size() >= most) return false;
  (earlier != queue.end() ? *earlier : queue.emplace_back()) = std::move(track);
  return true;
}

}  // namespace

SightingLog::SightingLog(Workspace& workspace, std::size_t most_waiting)
    : workspace_(workspace),
      recogniser_(workspace.recogniser().Live()),
      pack_(workspace.packs().ModelsForAnyGallery({}).identity()),
      most_waiting_(most_waiting),
      days_(workspace.config().sightings.days.value_or(Retention().days)) {
  if (!workspace.fallback().away()) StoreAll(/*last=*/false);
  since_expiry_.reset();
  thread_ = std::jthread([this](const std::stop_token& stop) { Work(stop); });
}

std::string SightingLog::AddSource(const std::string& name) {
  // Every machine has a camera 0.
  const bool ambiguous = workspace_.gallery().in_database() && KindOf(name) == SourceKind::kCamera;
  const std::scoped_lock lock(mutex_);
  return *sources_.insert(ambiguous ? fmt::format("{}:{}", g_get_host_name(), name) : name).first;
}

void SightingLog::Note(const TrackRecord& track) {
  const std::scoped_lock lock(mutex_);
  if (days_ == 0) return;
  if (!Enqueue(noted_, track, kMostNoted)) ++dropped_;
  changed_.notify_all();
}

void SightingLog::Work(const std::stop_token& stop) {
  bool failing = false;
  bool warned = false;
  const std::optional<LocalCopy>& copy = workspace_.fallback().local_copy();
  for (bool last = false; !last;) {
    if (failing) SleepFor(kRetryS, stop);
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, std::chrono::duration<double>(copy ? kCopyEveryS : kExpiryEveryS),
                      [&] { return !noted_.empty() || !queue_.empty(); });
    last = stop.stop_requested();
    lock.unlock();
    try {
      TakeNoted();
      StoreOrKeep(last);
      failing = warned = overflowing_ = false;
    } catch (const std::exception& error) {
      failing = true;
      if (KindOfError(error) == ErrorKind::kDatabaseAway)
        continue;  // The gallery's watch says that.
      if (!std::exchange(warned, true))
        workspace_.Warn(Caution("sightings are not being kept: {}", error.what()));
    }
  }
  if (on_disk_ > 0) {
    workspace_.Warn(
        Caution("{} will be stored by the next command on this machine that "
                "reaches the database",
                Count(on_disk_, "waiting sighting")));
  }
  if (queue_.empty() || warned) return;
  workspace_.Warn(
      Caution("{} could not be stored before the end", Count(std::ssize(queue_), "sighting")));
}

void SightingLog::TakeNoted() {
  std::unique_lock lock(mutex_);
  const std::deque<TrackRecord> tracks = std::exchange(noted_, {});
  lock.unlock();
  for (const TrackRecord& track : tracks) {
    if (Enqueue(queue_, ReportOf(track, *recogniser_.Get(), pack_), most_waiting_)) continue;
    ++dropped_;
    if (std::exchange(overflowing_, true)) continue;
    workspace_.Warn(
        Caution("{} sightings wait to be stored, and new ones are being dropped", most_waiting_));
  }
  waiting_ = std::ssize(queue_);
}

void SightingLog::StoreOrKeep(bool last) {
  const std::optional<LocalCopy>& copy = workspace_.fallback().local_copy();
  const bool away = workspace_.fallback().away();
  const std::optional<Error> failure = away ? std::nullopt : FailureOf([&] { StoreAll(last); });
  if (copy && (away || failure)) KeepOnDisk(*copy);
  if (failure) throw Error(*failure);
}

void SightingLog::KeepOnDisk(const LocalCopy& copy) {
  if (queue_.empty() && copied_ == nullptr && on_disk_ > 0) return;
  copied_ = nullptr;
  for (; !queue_.empty(); queue_.pop_front(), --waiting_) KeepWaiting(copy, queue_.front());
  on_disk_ = CountWaiting(copy);
}

// Before any later report is stored. A copy that cannot be written must not hold those up.
void SightingLog::FollowOnDisk(const LocalCopy& copy, Gallery& gallery) {
  const std::shared_ptr<const Recogniser> now = recogniser_.Get();
  if (now == copied_) return;
  const std::optional<Error> failure = FailureOf([&] { copy.CatchUp(gallery); });
  if (failure && failure->kind() == ErrorKind::kDatabaseAway) throw Error(*failure);
  copied_ = now;
  if (!failure) on_disk_ = 0;
  if (failure) {
    workspace_.Warn(
        Caution("this machine is not ready for an outage of the database: {}", failure->what()));
  }
}

void SightingLog::StoreAll(bool last) {
  const std::optional<LocalCopy>& copy = workspace_.fallback().local_copy();
  const bool expiry_due =
      last || !copy || !since_expiry_ || since_expiry_->seconds() > kExpiryEveryS;
  if (queue_.empty() && !expiry_due && copied_ == recogniser_.Get()) return;
  workspace_.gallery().Use([&](Gallery& gallery) {
    if (copy) FollowOnDisk(*copy, gallery);
    for (; !queue_.empty(); queue_.pop_front(), --waiting_) {
      const std::string& label = LabelOf(queue_.front());
      if (!StoreReport(gallery, queue_.front(), std::ranges::count(stored_, label) > 0)) continue;
      std::erase(stored_, label);
      stored_.push_back(label);
      if (stored_.size() > kLabelsRemembered) stored_.pop_front();
    }
    if (expiry_due) Expire(gallery);
  });
}

void SightingLog::Expire(Gallery& gallery) {
  std::unique_lock lock(mutex_);
  const std::set<std::string> own = gallery.shared() ? sources_ : std::set<std::string>{""};
  lock.unlock();
  const StatedRetention& stated = workspace_.config().sightings;
  std::int64_t dropped = 0;
  gallery.WriteAtCameras([&] {
    double longest = 0;
    for (const std::string& source : own)
      longest = std::max(longest, gallery.expiry().Claim(source, stated).days);
    if (!own.empty()) days_ = longest;
    dropped = gallery.expiry().Apply(stated);
  });
  // At the start, what goes is due to a retention that was just shortened.
  if (dropped > 0 && !since_expiry_) {
    log::Info("Dropped {} past the limits that the config sets.", Count(dropped, "sighting"));
  }
  since_expiry_.emplace();
}

}  // namespace facetally
