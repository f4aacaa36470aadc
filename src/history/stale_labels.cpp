#include "history/stale_labels.h"

#include "history/track_groups.h"
#include "util/sha256.h"

namespace facetally {
namespace {

// Each person has a slight effect on the distances to all the others. An index up to this size is
// judged anew for everyone, so that the order of enrollments leaves no trace in it.
constexpr std::int64_t kMostTracksJudgedWhole = 10'000;
// The models that are learnt from everyone change with any enrollment, and move distances little.
constexpr PersonId kSharedModels = -1;
constexpr PersonId kUsersSettings = -2;
constexpr PersonId kPacksDistances = -3;

std::string ShortHash(std::string_view bytes) { return Sha256(bytes).substr(0, 16); }

}  // namespace

std::map<PersonId, std::string> LabelStates(const Gallery& gallery, const VoteOptions& vote,
                                            std::optional<double> threshold,
                                            const DistanceScale* distances) {
  std::string whole;
  std::string shared;
  for (const std::string& key : gallery.SettingKeys()) {
    if (key.starts_with(kMergedSetting)) continue;
    (key == "delm.global" || key == kProposerSetting ? shared : whole) +=
        gallery.Setting(key).value_or("");
  }
  std::map<PersonId, std::string> states{
      {0, ShortHash(whole)},
      {kSharedModels, ShortHash(shared)},
      {kUsersSettings, fmt::format("{} {}", threshold.value_or(-1), vote.min_samples)}};
  if (distances != nullptr) {
    states[kPacksDistances] = ShortHash(ManifestText({.distances = *distances}));
  } else {
    states.insert(gallery.index().Judged().extract(kPacksDistances));
  }
  for (const MeanFace& mean : gallery.MeanFaces())
    states[mean.person] = ShortHash({reinterpret_cast<const char*>(mean.embedding.data()),
                                     mean.embedding.size() * sizeof(float)});
  for (const Rejection& rejection : gallery.Rejections())
    states[rejection.person] += fmt::format(" {}", rejection.id);
  return states;
}

StaleLabels FindStaleLabels(const Gallery& gallery, const Naming& naming,
                            std::map<PersonId, std::string> before,
                            const std::map<PersonId, std::string>& now) {
  const Index index = gallery.index();
  const Recogniser recogniser = naming.ForFiles();
  const bool all_changed = before[0] != now.at(0);
  const bool judge_whole = before[kUsersSettings] != now.at(kUsersSettings) ||
                           before[kPacksDistances] != now.at(kPacksDistances) ||
                           index.CountTracks() <= kMostTracksJudgedWhole;

  StaleLabels stale;
  const auto add = [&](const std::vector<SightingId>& more) {
    stale.tracks.insert(more.begin(), more.end());
  };
  add(index.Named(0, recogniser.threshold()));  // It tightens as people are added.
  if (recogniser.people() > 0) add(index.Waiting(TrackStage::kNew));
  std::vector<Embedding> searched;
  for (MeanFace& mean : gallery.MeanFaces()) {
    const bool differs = all_changed || before[mean.person] != now.at(mean.person);
    if (!differs && !judge_whole) continue;
    searched.push_back(mean.embedding);
    add(index.Named(mean.person, -1));
    if (differs) stale.people.push_back(std::move(mean));
  }
  add(TracksNear(index, naming.pack, searched, recogniser.comparison()));
  return stale;
}

}  // namespace facetally
