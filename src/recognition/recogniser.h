#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "core/embedding.h"
#include "recognition/distance.h"
#include "store/gallery.h"

namespace facetally {

// How near is near enough. The pack supplies the numbers, or a calibration does.
struct ThresholdRule {
  double base = 0;  // For up to `base_people`.
  double per_tenfold = 0;
  double vote_margin = 0;
  std::optional<double> fixed{};  // The user's own threshold, whatever the gallery's size.
  int base_people = 10;

  // Every enrolled person is another chance for a stranger to match, so the threshold tightens
  // with the logarithm of their number. It does not loosen for fewer, because some faces attract
  // many more strangers than the average one.
  double For(std::int64_t people) const;
};

// A face this near to one that the user rejected, as a share of the threshold, is that face. So is
// any face that is nearer to the rejected one than to the person. It is under 1 to spare the faces
// of the real person, whom the rejected one resembles.
inline constexpr double kRejectedShareOfThreshold = 0.75;

struct Match {
  PersonId person = 0;
  std::string name;
  float distance = 0;  // Between an embedding and its reconstruction; see distance.h.
};

// The gallery's setting that holds its GELML21 classifier, if it has one. That is closed-set: it
// proposes somebody for every face. Its classes are the people who have a model, in order of id.
inline constexpr const char* kProposerSetting = "gelml21.model";

// Everyone's DELM, as they were when it was made. Immutable, so threads can share it.
class Recogniser {
 public:
  // Unless `exhaustive`, a big gallery rebuilds a face only through the models of the people
  // whose mean faces are nearest to it. It shares with an `earlier` one the models that have not
  // changed since, if the gallery can tell.
  Recogniser(const Gallery& gallery, const ThresholdRule& rule, FaceMetric metric = FaceMetric(),
             bool exhaustive = false, const Recogniser* earlier = nullptr);
  // The same people under a fixed threshold.
  Recogniser(const Recogniser& other, double threshold)
      : models_(other.models_),
        metric_(other.metric_),
        threshold_(threshold),
        vote_margin_(other.vote_margin_) {}

  std::int64_t people() const;
  std::int64_t loaded() const;  // Those of them whose models it had to read.
  std::map<PersonId, std::string> Names() const;
  bool Fits(const Embedding& embedding) const;  // One that an earlier pack made may not.
  // The most that earns a name, and the most at which a single face still votes for someone.
  double threshold() const { return threshold_; }
  double vote_threshold() const { return threshold_ + vote_margin_; }

  // The person whose model rebuilds the embedding best, however badly; in a GELML21 gallery, the
  // person whom that proposes. Nobody is offered for a face that was rejected as them.
  std::optional<Match> Nearest(const Embedding& embedding, float quality = 1) const;
  // The best of everyone else.
  std::optional<Match> RunnerUp(const Embedding& embedding, PersonId nearest) const;

 private:
  struct Models;

  std::optional<Match> Best(const Embedding& embedding, float quality, PersonId except) const;
  bool Rejects(std::span<const Embedding> rejected, float distance,
               const Embedding& embedding) const;
  std::shared_ptr<Models> models_;
  FaceMetric metric_;
  double threshold_ = 0;
  double vote_margin_ = 0;
};

// The recogniser in use. Enrollment swaps a new one in while pipelines run.
class RecogniserSlot {
 public:
  explicit RecogniserSlot(std::shared_ptr<const Recogniser> first) : current_(std::move(first)) {}

  // Follows another slot, which must outlive it, with a threshold of its own.
  RecogniserSlot(const RecogniserSlot& other, std::optional<double> threshold)
      : followed_(&other), threshold_(threshold) {}

  std::shared_ptr<const Recogniser> Get() const {
    const std::scoped_lock lock(mutex_);
    if (followed_ != nullptr) {
      const std::shared_ptr<const Recogniser> theirs = followed_->Get();
      if (std::exchange(last_followed_, theirs) != theirs)
        current_ = threshold_ ? std::make_shared<Recogniser>(*theirs, *threshold_) : theirs;
    }
    return current_;
  }

  void Set(std::shared_ptr<const Recogniser> next) {
    const std::scoped_lock lock(mutex_);
    current_.swap(next);
  }

 private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Recogniser> current_;
  const RecogniserSlot* followed_ = nullptr;
  std::optional<double> threshold_;
  mutable std::shared_ptr<const Recogniser> last_followed_;
};

}  // namespace facetally
