#include "history/relabel.h"

#include <ranges>
#include <set>

#include "history/grouping.h"
#include "history/track_groups.h"
#include "recognition/file_decisions.h"
#include "util/sha256.h"

namespace facetally {
namespace {

// Each person has a slight effect on the distances to all the others. An index up to this size is
// judged anew for everyone, so that the order of enrollments leaves no trace in it.
constexpr std::int64_t kMostTracksJudgedWhole = 10'000;
// No face this far beyond the vote's threshold from a person's mean face is named after them.
constexpr double kBeyondAnyName = 0.03;

// The models that are learnt from everyone change with any enrollment, and move distances little.
constexpr PersonId kSharedModels = -1;
constexpr PersonId kUsersSettings = -2;

std::string ShortHash(std::string_view bytes) { return Sha256(bytes).substr(0, 16); }

double ReachOf(const Recogniser& recogniser) {
  return recogniser.vote_threshold() + kBeyondAnyName;
}

TrackEvidence EvidenceOf(const Sightings& sightings, const Sighting& sighting) {
  std::vector<SightingFace> faces = sightings.Embeddings(sighting.id);
  if (faces.empty()) faces.push_back({sighting.centre});
  return {std::move(faces), {}, sighting.file != 0 && sighting.length_s == 0};
}

bool IsComparable(const Sighting& sighting, const Naming& naming) {
  return sighting.IsOf(naming.pack) &&
         (sighting.file != 0 || naming.recogniser.Fits(sighting.centre));
}

void NoteVote(Sighting& sighting, const Decision& decision) {
  sighting.votes = decision.votes;
  sighting.samples = decision.samples;
  sighting.nearest = {};
  if (decision.nearest) sighting.nearest = {decision.nearest->person, decision.nearest->distance};
  if (sighting.runner_up.person == sighting.nearest.person) sighting.runner_up = {};
}

// A camera's sighting may owe its name to faces that it did not keep, so it is given the slack that
// a name has while it is in view. The threshold that its camera had is never overwritten.
Decision VoteAgain(const Sightings& sightings, const Sighting& stored, PersonId voted,
                   const Naming& naming) {
  const bool looser_camera = stored.threshold > naming.pack_threshold;
  const Recogniser recogniser(naming.recogniser,
                              looser_camera ? stored.threshold : naming.recogniser.threshold());
  Decision decision =
      JudgeFile(std::array{EvidenceOf(sightings, stored)}, naming.vote, recogniser).front();
  if (!decision.nearest) return decision;
  if (decision.nearest->distance > stored.threshold) decision.state = State::kUnknown;
  if (decision.nearest->person == voted &&
      decision.nearest->distance <= recogniser.vote_threshold())
    decision.state = State::kKnown;
  return decision;
}

// A vote could not always bring a camera's name back, so only a change of the people calls for one.
// The user's threshold merely withholds the names that are beyond it.
void RelabelAtCameras(const Sightings& sightings, std::span<const MeanFace> changed,
                      const Naming& naming) {
  for (Sighting sighting : sightings.List({})) {
    if (sighting.corrected) continue;
    const PersonId before = sighting.withheld ? sighting.nearest.person : sighting.person;
    const auto concerns = [&](const MeanFace& mean) {
      return mean.person == before ||
             DistanceOfStored(mean.embedding, sighting.centre) <= ReachOf(naming.recogniser);
    };
    PersonId voted = before;
    bool noted = false;
    if (IsComparable(sighting, naming) && std::ranges::any_of(changed, concerns)) {
      const Decision decision = VoteAgain(sightings, sighting, before, naming);
      voted = decision.person();
      noted = voted != before || sighting.samples == 0;
      if (noted) NoteVote(sighting, decision);
    }
    sighting.withheld =
        voted != 0 && sighting.nearest.distance > naming.threshold.value_or(kMaxDistance);
    const PersonId person = sighting.withheld ? 0 : voted;
    if (std::exchange(sighting.person, person) != person) {
      PutInGroup(sightings, sighting);
    } else if (noted) {
      sightings.Put(sighting);
    }
  }
}

// Their mean face, and that of each enrollment, which may lie far from it.
std::vector<Embedding> LooksOf(const Gallery& gallery, PersonId person) {
  std::map<OriginId, std::vector<Embedding>> by_origin;
  for (const Sample& sample : gallery.Samples(person)) {
    if (sample.embedding.empty()) continue;
    for (const OriginId origin : {OriginId{0}, sample.origin})
      by_origin[origin].push_back(sample.embedding);
  }
  std::vector<Embedding> looks;
  looks.reserve(by_origin.size());
  for (const auto& [origin, embeddings] : by_origin) looks.push_back(MeanEmbedding(embeddings));
  return looks;
}

class Relabelling {
 public:
  Relabelling(const Gallery& gallery, const Naming& naming)
      : sightings_(gallery.sightings()),
        index_(gallery.index()),
        naming_(naming),
        recogniser_(naming.recogniser, naming.threshold.value_or(naming.recogniser.threshold())),
        vote_(naming.vote) {}

  const Recogniser& recogniser() const { return recogniser_; }

  // Files with a near miss wait until everyone's usual face is known.
  void JudgeTracks(const std::set<SightingId>& tracks) const {
    UsualFaces usual;
    std::set<SightingId> waiting;
    ForEachFile(tracks, [&](const std::vector<Sighting>& file) {
      const std::vector<TrackEvidence> evidence = EvidenceOf(file);
      const std::vector<Decision> decisions = JudgeFile(evidence, vote_, recogniser_);
      bool waits = false;
      for (std::size_t i = 0; i < file.size(); ++i) {
        usual.Add(evidence[i], decisions[i]);
        waits = waits || IsNearMiss(evidence[i], decisions[i], recogniser_);
      }
      if (!waits) return StoreAll(file, decisions);
      for (const Sighting& track : file) waiting.insert(track.id);
    });
    ForEachFile(waiting, [&](const std::vector<Sighting>& file) {
      StoreAll(file, JudgeFile(EvidenceOf(file), vote_, recogniser_, usual));
    });
  }

 private:
  void ForEachFile(const std::set<SightingId>& tracks,
                   const std::function<void(const std::vector<Sighting>&)>& visit) const {
    std::vector<Sighting> file;  // A file's tracks have ids in a row.
    for (const SightingId track : tracks) {
      std::optional<Sighting> stored = sightings_.Find(track);
      if (!stored || stored->file == 0 || stored->corrected || !IsComparable(*stored, naming_))
        continue;
      if (!file.empty() && file.back().file != stored->file) visit(std::exchange(file, {}));
      file.push_back(std::move(*stored));
    }
    visit(file);
  }

  std::vector<TrackEvidence> EvidenceOf(const std::vector<Sighting>& tracks) const {
    std::vector<TrackEvidence> evidence;
    for (const Sighting& track : tracks) {
      evidence.push_back(facetally::EvidenceOf(sightings_, track));
      for (const SightingId other : index_.EarlierBeside(track.id)) {
        const auto found = std::ranges::lower_bound(tracks, other, {}, &Sighting::id);
        if (found->id == other) evidence.back().beside.push_back(found - tracks.begin());
      }
    }
    return evidence;
  }

  void StoreAll(const std::vector<Sighting>& tracks, const std::vector<Decision>& decisions) const {
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      // Most are near somebody by chance alone, and writing that down would take long.
      const Decision& decision = decisions[i];
      const bool near = decision.nearest && decision.nearest->distance <= decision.threshold;
      if (near || decision.person() != 0 || tracks[i].person != 0 || tracks[i].nearest.person != 0)
        Store(tracks[i], decision);
    }
  }

  void Store(Sighting sighting, const Decision& decision) const {
    const PersonId before = std::exchange(sighting.person, decision.person());
    NoteVote(sighting, decision);
    sighting.threshold = decision.threshold;
    sightings_.Put(sighting);
    if (sighting.person != before) PutInGroup(sightings_, sighting);
  }

  const Sightings sightings_;
  const Index index_;
  const Naming& naming_;
  const Recogniser recogniser_;
  const VoteOptions& vote_;
};

}  // namespace

std::map<PersonId, std::string> LabelStates(const Gallery& gallery, const VoteOptions& vote,
                                            std::optional<double> threshold) {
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
  for (const MeanFace& mean : gallery.MeanFaces())
    states[mean.person] = ShortHash({reinterpret_cast<const char*>(mean.embedding.data()),
                                     mean.embedding.size() * sizeof(float)});
  for (const Rejection& rejection : gallery.Rejections())
    states[rejection.person] += fmt::format(" {}", rejection.id);
  return states;
}

void Relabel(const Gallery& gallery, const Naming& naming) {
  const Index index = gallery.index();
  const std::map<PersonId, std::string> states =
      LabelStates(gallery, naming.vote, naming.threshold);
  std::map<PersonId, std::string> judged = index.Judged();
  const bool same_people = std::ranges::equal(judged | std::views::keys, states | std::views::keys);
  const bool all_changed = judged[0] != states.at(0);
  if (!same_people || all_changed) index.MarkOrphansNew();
  const bool judge_whole = judged[kUsersSettings] != states.at(kUsersSettings) ||
                           index.CountTracks() <= kMostTracksJudgedWhole;

  const Relabelling relabelling(gallery, naming);
  std::set<SightingId> tracks;
  const auto add = [&](const std::vector<SightingId>& more) {
    tracks.insert(more.begin(), more.end());
  };
  add(index.Named(0, relabelling.recogniser().threshold()));  // It tightens as people are added.
  if (naming.recogniser.people() > 0) add(index.Waiting(TrackStage::kNew));
  std::vector<Embedding> searched;
  std::vector<MeanFace> changed;
  for (MeanFace& mean : gallery.MeanFaces()) {
    const bool differs = all_changed || judged[mean.person] != states.at(mean.person);
    if (!differs && !judge_whole) continue;
    searched.push_back(mean.embedding);
    add(index.Named(mean.person, -1));
    if (differs) changed.push_back(std::move(mean));
  }
  add(TracksNear(index, naming.pack, searched, ReachOf(relabelling.recogniser())));
  relabelling.JudgeTracks(tracks);
  index.MarkJudged();
  RelabelAtCameras(gallery.sightings(), changed, naming);
  index.SetJudged(states);
}

std::vector<Sighting> UnnamedSightingsOf(const Gallery& gallery, PersonId person,
                                         const Naming& naming) {
  const std::vector<Embedding> faces = LooksOf(gallery, person);
  const Sightings sightings = gallery.sightings();
  const double reach = ReachOf(naming.recogniser);
  std::vector<Sighting> found = sightings.List({.person = 0});
  std::ranges::move(sightings.List({.hidden = true}), std::back_inserter(found));
  std::erase_if(found, [&](const Sighting& one) {
    return std::ranges::none_of(
        faces, [&](const Embedding& face) { return DistanceOfStored(one.centre, face) <= reach; });
  });
  for (const SightingId track : TracksNear(gallery.index(), naming.pack, faces, reach)) {
    if (std::optional<Sighting> one = sightings.Find(track); one && one->person == 0)
      found.push_back(std::move(*one));
  }
  std::erase_if(found, [&](const Sighting& one) {
    if (!IsComparable(one, naming)) return true;
    const TrackEvidence evidence = EvidenceOf(sightings, one);
    const Decision decision = JudgeFile({&evidence, 1}, naming.vote, naming.recogniser).front();
    if (!decision.nearest || decision.nearest->person != person) return true;
    return decision.person() == 0 &&
           (one.visit == 0 || !IsNearMiss(evidence, decision, naming.recogniser) ||
            sightings.List({.person = person, .limit = 1, .visit = one.visit}).empty());
  });
  return found;
}

}  // namespace facetally
