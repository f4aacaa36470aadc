#include "identify/sighting_names.h"

#include <set>

#include "core/sha256.h"
#include "identify/file_verdicts.h"
#include "identify/grouping.h"
#include "identify/track_groups.h"

namespace facetally {
namespace {

// Each person has a slight effect on the distances to all the others. An index up to this size is
// judged anew for everyone, so that the order of enrollments leaves no trace in it.
constexpr std::int64_t kMostTracksJudgedWhole = 10'000;
// No face this far beyond the vote's threshold from a person's mean face is named after them.
constexpr double kBeyondAnyName = 0.03;

// The models that are learnt from everyone change with any enrollment, and move distances little.
constexpr PersonId kSharedModels = -1;

std::string ShortHash(std::string_view bytes) { return Sha256(bytes).substr(0, 16); }

class Renewal {
 public:
  Renewal(const Gallery& gallery, const Recogniser& recogniser, const VoteOptions& vote)
      : sightings_(gallery.sightings()),
        index_(gallery.index()),
        recogniser_(recogniser),
        vote_(vote) {}

  double reach() const { return recogniser_.vote_threshold() + kBeyondAnyName; }

  // Files with a near miss wait until everyone's usual face is known.
  void JudgeTracks(const std::set<SightingId>& tracks) const {
    UsualFaces usual;
    std::set<SightingId> waiting;
    ForEachFile(tracks, [&](const std::vector<Sighting>& file) {
      const std::vector<TrackEvidence> evidence = EvidenceOf(file);
      const std::vector<Verdict> verdicts = JudgeFile(evidence, vote_, recogniser_);
      bool waits = false;
      for (std::size_t i = 0; i < file.size(); ++i) {
        usual.Add(evidence[i], verdicts[i]);
        waits = waits || IsNearMiss(evidence[i], verdicts[i], recogniser_);
      }
      if (!waits) return StoreAll(file, verdicts);
      for (const Sighting& track : file) waiting.insert(track.id);
    });
    ForEachFile(waiting, [&](const std::vector<Sighting>& file) {
      StoreAll(file, JudgeFile(EvidenceOf(file), vote_, recogniser_, usual));
    });
  }

  // A camera's sighting may owe its name to faces that it did not keep, so it is given the slack
  // that a name has while it is in view.
  void JudgeAtCamera(const Sighting& stored) const {
    Verdict verdict = JudgeFile(std::array{EvidenceOf(stored)}, vote_, recogniser_).front();
    // Its camera may have a stricter threshold than the gallery.
    verdict.threshold = std::min(verdict.threshold, stored.threshold);
    if (verdict.nearest && verdict.nearest->distance > verdict.threshold)
      verdict.state = State::kUnknown;
    if (verdict.nearest && verdict.nearest->person == stored.person &&
        verdict.nearest->distance <= recogniser_.vote_threshold()) {
      verdict.state = State::kKnown;
    }
    if (verdict.person() != stored.person) Store(stored, verdict);
  }

 private:
  TrackEvidence EvidenceOf(const Sighting& sighting) const {
    std::vector<SightingFace> faces = sightings_.Features(sighting.id);
    if (faces.empty()) faces.push_back({sighting.centre});
    return {std::move(faces), {}, sighting.file != 0 && sighting.length_s == 0};
  }

  void ForEachFile(const std::set<SightingId>& tracks,
                   const std::function<void(const std::vector<Sighting>&)>& visit) const {
    std::vector<Sighting> file;  // A file's tracks have ids in a row.
    for (const SightingId track : tracks) {
      std::optional<Sighting> stored = sightings_.Find(track);
      if (!stored || stored->file == 0 || stored->corrected) continue;
      if (!file.empty() && file.back().file != stored->file) visit(std::exchange(file, {}));
      file.push_back(std::move(*stored));
    }
    visit(file);
  }

  std::vector<TrackEvidence> EvidenceOf(const std::vector<Sighting>& tracks) const {
    std::vector<TrackEvidence> evidence;
    for (const Sighting& track : tracks) {
      evidence.push_back(EvidenceOf(track));
      for (const SightingId other : index_.EarlierBeside(track.id)) {
        const auto found = std::ranges::lower_bound(tracks, other, {}, &Sighting::id);
        if (found->id == other) evidence.back().beside.push_back(found - tracks.begin());
      }
    }
    return evidence;
  }

  void StoreAll(const std::vector<Sighting>& tracks, const std::vector<Verdict>& verdicts) const {
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      // Most are near somebody by chance alone, and writing that down would take long.
      const Verdict& verdict = verdicts[i];
      const bool near = verdict.nearest && verdict.nearest->distance <= verdict.threshold;
      if (near || verdict.person() != 0 || tracks[i].person != 0 || tracks[i].nearest.person != 0)
        Store(tracks[i], verdict);
    }
  }

  void Store(Sighting sighting, const Verdict& verdict) const {
    const PersonId before = std::exchange(sighting.person, verdict.person());
    sighting.votes = verdict.votes;
    sighting.samples = verdict.samples;
    sighting.threshold = verdict.threshold;
    sighting.nearest = {};
    if (verdict.nearest) sighting.nearest = {verdict.nearest->person, verdict.nearest->distance};
    if (sighting.runner_up.person == sighting.nearest.person) sighting.runner_up = {};
    sightings_.Put(sighting);
    if (sighting.person != before) PutInGroup(sightings_, sighting);
  }

  const Sightings sightings_;
  const Index index_;
  const Recogniser& recogniser_;
  const VoteOptions& vote_;
};

}  // namespace

std::map<PersonId, std::string> NamingStates(const Gallery& gallery, const std::string& rules) {
  std::string whole = rules;
  std::string shared;
  for (const std::string& key : gallery.SettingKeys())
    (key == "delm.global" || key == kProposerSetting ? shared : whole) +=
        gallery.Setting(key).value_or("");
  std::map<PersonId, std::string> states{{0, ShortHash(whole)}, {kSharedModels, ShortHash(shared)}};
  for (const MeanFace& mean : gallery.MeanFaces())
    states[mean.person] = ShortHash(
        {reinterpret_cast<const char*>(mean.feature.data()), mean.feature.size() * sizeof(float)});
  for (const Rejection& rejection : gallery.Rejections())
    states[rejection.person] += fmt::format(" {}", rejection.id);
  return states;
}

void RenewNames(const Gallery& gallery, const std::map<PersonId, std::string>& states,
                const Recogniser& recogniser, const VoteOptions& vote) {
  const Index index = gallery.index();
  std::map<PersonId, std::string> judged = index.Judged();
  const bool someone_left =
      std::ranges::any_of(judged, [&](const auto& old) { return !states.contains(old.first); });
  const bool all_changed = judged[0] != states.at(0);
  if (someone_left || all_changed) index.RenewOrphans();
  const bool judge_whole = index.CountTracks() <= kMostTracksJudgedWhole;

  const Renewal renewal(gallery, recogniser, vote);
  std::set<SightingId> tracks;
  const auto add = [&](const std::vector<SightingId>& more) {
    tracks.insert(more.begin(), more.end());
  };
  add(index.Named(0, recogniser.threshold()));  // It tightens as people are added.
  if (recogniser.people() > 0) add(index.Waiting(TrackStage::kNew));
  std::vector<Feature> searched;
  std::vector<MeanFace> changed;
  for (MeanFace& mean : gallery.MeanFaces()) {
    const bool differs = all_changed || judged[mean.person] != states.at(mean.person);
    if (!differs && !judge_whole) continue;
    searched.push_back(mean.feature);
    add(index.Named(mean.person, -1));
    if (differs) changed.push_back(std::move(mean));
  }
  add(TracksNear(index, searched, renewal.reach()));
  renewal.JudgeTracks(tracks);
  index.Advance(TrackStage::kNew, TrackStage::kNameless);

  for (const Sighting& sighting : gallery.sightings().List({})) {
    const auto concerns = [&](const MeanFace& mean) {
      return mean.person == sighting.person ||
             DistanceOfStored(mean.feature, sighting.centre) <= renewal.reach();
    };
    // Its group may have grown since the list was read.
    if (!sighting.corrected && std::ranges::any_of(changed, concerns))
      renewal.JudgeAtCamera(gallery.sightings().Find(sighting.id).value_or(sighting));
  }
  index.SetJudged(states);
}

}  // namespace facetally
