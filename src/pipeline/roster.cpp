#include "pipeline/roster.h"

#include <algorithm>
#include <utility>

namespace facetally {

namespace {

constexpr double kFirstFacesS = 0.3;

}  // namespace

Roster::Outcome Roster::Update(const Moment& moment, const std::vector<Observation>& observations,
                               const std::shared_ptr<const Recogniser>& recogniser) {
  now_ = moment;
  if (std::exchange(recogniser_, recogniser) != recogniser) {
    for (auto& [id, entry] : entries_) entry.set.Recount(*recogniser_);
  }

  Outcome outcome;
  std::map<TrackId, Entry> living;
  for (const Observation& observation : observations) {
    const TrackedFace& tracked = observation.tracked;
    auto known = entries_.extract(tracked.id);
    Entry entry = known ? std::move(known.mapped()) : Begin(observation, outcome.events);
    const bool joined = Examine(entry, observation, outcome.events);
    Announce(entry, outcome.events);

    if (tracked.presence != Presence::kLost) {
      entry.summary.last_s = now_.time_s;
      ++entry.summary.frames;
      if (observation.quality.score > entry.best_quality) {
        entry.best_quality = observation.quality.score;
        entry.summary.best_box = tracked.face.box;
        entry.summary.best_s = now_.time_s;
      }
      outcome.faces.push_back({entry.summary.id, tracked.face.box, entry.announced,
                               observation.quality,
                               joined ? observation.feature.value_or(Feature()) : Feature(),
                               joined ? observation.crop : cv::Mat(),
                               entry.unverified || entry.strayed || IsNearMiss(entry)});
    }
    outcome.appetites[tracked.id] = AppetiteOf(entry);
    living.emplace(tracked.id, std::move(entry));
  }
  std::ranges::move(Close(), std::back_inserter(outcome.events));
  entries_ = std::move(living);
  std::ranges::sort(outcome.faces, {}, &FaceResult::track);
  return outcome;
}

std::vector<Event> Roster::Close() {
  std::vector<Event> events;
  for (auto& [id, entry] : entries_) End(entry, events);
  entries_.clear();
  return events;
}

Roster::Entry Roster::Begin(const Observation& observation, std::vector<Event>& events) {
  const double time_s = now_.time_s;
  Entry entry{ImageSet(vote_),
              {next_id_++, time_s, time_s, 0, observation.tracked.face.box, time_s, {}}};
  entry.announced.threshold = recogniser_->threshold();
  events.emplace_back(EventKind::kAppeared, now_, entry.announced, entry.summary);
  return entry;
}

void Roster::End(Entry& entry, std::vector<Event>& events) const {
  entry.summary.conclusion = entry.set.Conclusion(*recogniser_);
  entry.summary.conclusion.threshold = recogniser_->threshold();
  events.emplace_back(EventKind::kLeft, now_, entry.announced, entry.summary);
}

bool Roster::Belongs(const Entry& entry, const Ballot& ballot) const {
  if (entry.set.empty()) return true;
  const float distance = CosineDistance(ballot.feature, entry.set.Mean());
  const Verdict& verdict = entry.set.verdict();
  const bool agrees = verdict.nearest && verdict.nearest->person == ballot.choice;
  // In doubt, being vaguely alike is not enough where a name is at stake.
  const bool name_at_stake = verdict.state == State::kKnown || ballot.choice != 0;
  const bool strict = entry.unverified && name_at_stake && !agrees;
  return distance <= (strict ? distances_.threshold : distances_.same_person);
}

bool Roster::Examine(Entry& entry, const Observation& observation, std::vector<Event>& events) {
  if (observation.tracked.in_doubt && !entry.set.empty()) entry.unverified = true;
  if (!observation.feature) return false;
  const bool good = !observation.quality.flaw;
  Ballot ballot = CastBallot(*observation.feature, *recogniser_);
  if (!Belongs(entry, ballot)) {
    if (!good) return false;
    // One odd face in a steady track is more likely a hand or a grimace than another person.
    if (!entry.unverified && !std::exchange(entry.strayed, true)) return false;
    End(entry, events);
    entry = Begin(observation, events);
    entry.split_off = true;
  }
  entry.unverified = false;
  entry.strayed = false;
  const Verdict& verdict = entry.set.verdict();
  entry.dissented =
      verdict.state == State::kKnown && verdict.nearest && verdict.nearest->person != ballot.choice;
  if (good) entry.set.Add(std::move(ballot), observation.quality.score, *recogniser_);
  return good;
}

void Roster::Announce(Entry& entry, std::vector<Event>& events) const {
  Verdict verdict = entry.set.verdict();
  verdict.threshold = recogniser_->threshold();
  if (entry.unverified && verdict.state == State::kKnown) verdict.state = State::kPending;
  const bool changed =
      verdict.state != entry.announced.state || verdict.name() != entry.announced.name();
  entry.announced = std::move(verdict);
  if (changed) events.emplace_back(EventKind::kIdentified, now_, entry.announced, entry.summary);
}

bool Roster::IsNearMiss(const Entry& entry) const {
  const Verdict& verdict = entry.set.verdict();
  return verdict.state != State::kKnown && verdict.nearest &&
         verdict.nearest->distance <= recogniser_->vote_threshold();
}

Appetite Roster::AppetiteOf(const Entry& entry) const {
  const Verdict& verdict = entry.set.verdict();
  // A new track's first faces are on their way already; asking would only bring too many.
  const bool undecided = verdict.state == State::kPending &&
                         (entry.split_off || verdict.samples >= vote_.min_samples ||
                          now_.time_s - entry.summary.first_s > kFirstFacesS);
  if (entry.unverified || entry.strayed || entry.dissented || undecided) return Appetite::kEager;
  return IsNearMiss(entry) || !entry.set.ample() ? Appetite::kSteady : Appetite::kSettled;
}

}  // namespace facetally
