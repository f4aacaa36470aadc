#include "redact/plan_tracks.h"

#include <fmt/format.h>

#include <set>

#include "face/tilt.h"
#include "redact/paint.h"

namespace facetally {
namespace {

// A face that is shown stays so this long before its track has begun, and after that has ended.
constexpr double kTrustedS = 0.4;
// In a dissolve or a crossing, the second face shows through well before it is told from the first.
constexpr double kHandoverS = 0.5;
constexpr double kComparedEveryS = 0.1;
constexpr float kLeastSpoiltShare = 0.15F;
constexpr float kKeyTolerance = 0.02F;  // Of a face's side.
constexpr std::size_t kMostStepsOfKey = 250;

// One step, and what becomes of it.
struct PlannedStep {
  KeyBox key;
  bool seen = false;
  TrackId track{};
  const Decision* decision = nullptr;  // Null where no track says who it is.
  bool shown = false;

  PersonId person() const { return decision != nullptr ? decision->person() : 0; }
};
using PlannedSteps = std::span<PlannedStep>;

PersonId NearestOf(const Decision& decision) {
  return decision.nearest && decision.certainty >= Certainty::kPossible ? decision.nearest->person
                                                                        : 0;
}

void Steady(PlannedSteps steps) {
  std::vector<cv::Rect2f> forwards;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const KeyBox& key = steps[i].key;
    forwards.push_back(
        i == 0 ? key.box
               : Steadied(key.box, forwards.back(), key.time_s - steps[i - 1].key.time_s));
  }
  // The lag of one direction cancels that of the other.
  KeyBox backwards = steps.back().key;
  for (std::size_t i = steps.size(); i-- > 0;) {
    KeyBox& key = steps[i].key;
    backwards = {key.time_s, Steadied(key.box, backwards.box, key.time_s - backwards.time_s)};
    key.box = Between({0, forwards[i]}, {1, backwards.box}, 0.5);
  }
}

// Steps that no track speaks for are like those beside them, if those agree and are near enough.
void FillIn(PlannedSteps gap, const PlannedStep* before, const PlannedStep* after) {
  const PlannedStep* beside =
      before != nullptr && (after == nullptr || !before->shown) ? before : after;
  if (beside == nullptr) return;
  const auto vouches = [](const PlannedStep* known, const PlannedStep& step) {
    return known != nullptr && std::abs(known->key.time_s - step.key.time_s) <= kTrustedS;
  };
  const bool shown = beside->shown && std::ranges::all_of(gap, [&](const PlannedStep& step) {
                       return !step.seen || vouches(before, step) || vouches(after, step);
                     });
  for (PlannedStep& step : gap)
    std::tie(step.decision, step.shown) = std::pair(beside->decision, shown);
}

void FillInGaps(PlannedSteps steps) {
  const auto is_known = [](const PlannedStep& step) { return step.decision != nullptr; };
  for (auto from = steps.begin();
       (from = std::find_if_not(from, steps.end(), is_known)) != steps.end();) {
    const auto to = std::find_if(from, steps.end(), is_known);
    FillIn({from, to}, from == steps.begin() ? nullptr : &from[-1],
           to == steps.end() ? nullptr : &*to);
    from = to;
  }
}

// Hides a shown face near where it passes to somebody who is hidden, or comes from them. Returns
// those times.
std::vector<double> HideHandovers(PlannedSteps steps) {
  std::vector<double> handovers;
  // The last shown step of its track, or the last of a hidden one.
  const PlannedStep* last = nullptr;
  for (const PlannedStep& step : steps) {
    if (step.track == TrackId{} ||
        (last != nullptr && last->track == step.track && last->shown && !step.shown))
      continue;
    if (last != nullptr && last->shown != step.shown &&
        (step.person() == 0 || step.person() != last->person()))
      handovers.push_back((step.shown ? step : *last).key.time_s);
    last = &step;
  }
  for (PlannedStep& step : steps) {
    step.shown = step.shown && std::ranges::none_of(handovers, [&](double time_s) {
                   return std::abs(time_s - step.key.time_s) <= kHandoverS;
                 });
  }
  return handovers;
}

bool LieOnLine(PlannedSteps steps) {
  return std::ranges::all_of(steps, [&](const PlannedStep& step) {
    const cv::Rect2f& box = step.key.box;
    const cv::Rect2f line = Between(steps.front().key, steps.back().key, step.key.time_s);
    return std::max(cv::norm(line.tl() - box.tl()), cv::norm(line.br() - box.br())) <=
           kKeyTolerance * LongSide(box);
  });
}

// As few as give nearly the same boxes in between.
std::vector<KeyBox> KeysOf(PlannedSteps steps) {
  std::vector<KeyBox> keys{steps.front().key};
  for (std::size_t from = 0, to = 2; to < steps.size(); ++to) {
    if (to - from < kMostStepsOfKey && LieOnLine(steps.subspan(from, to + 1 - from))) continue;
    keys.push_back(steps[from = to - 1].key);
  }
  keys.push_back(steps.back().key);
  return keys;
}

PlanTrack& AddTrack(PlannedSteps steps, Plan& plan) {
  const Decision* decision = steps.front().decision;
  return plan.tracks.emplace_back(PlanTrack{std::ssize(plan.tracks) + 1,
                                            decision != nullptr ? decision->name() : std::nullopt,
                                            !steps.front().shown, false, KeysOf(steps)});
}

void Note(const PlanTrack& track, std::string reason, Plan& plan) {
  plan.review.push_back(
      {track.boxes.front().time_s, track.boxes.back().time_s, track.id, std::move(reason)});
}

// One track for each run of steps that has one fate and one name.
void AddRuns(PlannedSteps steps, const WhoIsShown& who, Plan& plan) {
  for (auto from = steps.begin(); from != steps.end();) {
    const auto to = std::find_if(from, steps.end(), [&](const PlannedStep& step) {
      return step.shown != from->shown || step.person() != from->person();
    });
    PlannedSteps run(std::exchange(from, to), to);
    // Where a shown face is not seen, nothing should give way to it.
    while (!run.empty() && run.front().shown && !run.front().seen) run = run.subspan(1);
    while (!run.empty() && run.back().shown && !run.back().seen) run = run.first(run.size() - 1);
    if (run.empty()) continue;
    const PlanTrack& track = AddTrack(run, plan);
    const Decision* decision = run.front().decision;
    if (!track.covered || decision == nullptr) continue;
    if (NearestOf(*decision) != 0 && who.person(NearestOf(*decision))) {
      Note(track,
           fmt::format("covered, but it may be {}", decision->nearest.value_or(Match()).name),
           plan);
    } else if (who.strangers && decision->person() == 0) {
      Note(track, "covered, since it is not surely a stranger", plan);
    }
  }
}

}  // namespace

void AddToPlan(const CoverTrack& followed, const TrackDecisions& decisions, const WhoIsShown& who,
               Plan& plan) {
  // A track can jump to a neighbour and back, and its later faces do not speak for the neighbour.
  std::set<TrackId> verified;
  for (const CoverStep& step : followed.steps) {
    if (!step.unverified) verified.insert(step.track);
  }
  std::vector<PlannedStep> steps;
  float best_score = 0;
  for (const CoverStep& step : followed.steps) {
    PlannedStep& planned = steps.emplace_back(PlannedStep{
        {step.time_s, BoxToCover(step.face.box, step.face.tilt)}, step.seen, step.track});
    best_score = std::max(best_score, step.face.score);
    const auto decided = decisions.find(step.track);
    if (decided == decisions.end() || !verified.contains(step.track)) continue;
    planned.decision = &decided->second.decision;
    planned.shown = step.time_s <= decided->second.end_s && who.MayShow(*planned.decision);
  }
  Steady(steps);
  if (!followed.is_face) {
    if (best_score < kFaceScore) return;
    PlanTrack& track = AddTrack(steps, plan);
    track.covered = false;
    track.doubtful = true;
    return Note(track, "left clear, since it seems to be no face", plan);
  }
  const std::vector<double> handovers = HideHandovers(steps);
  FillInGaps(steps);
  const std::int64_t first = std::ssize(plan.tracks) + 1;
  AddRuns(steps, who, plan);
  const std::int64_t last = std::ssize(plan.tracks);
  const auto note = [&](double time_s, const char* reason) {
    std::int64_t track = first;
    while (track < last && plan.tracks[track - 1].boxes.back().time_s < time_s) ++track;
    plan.review.push_back({time_s, time_s, track, reason});
  };
  for (const double time_s : handovers)
    note(time_s, "a face that is shown passes into one that is covered");
  if (best_score < kSureScore) return;
  if (followed.appears && !steps.front().shown)
    note(steps.front().key.time_s, "a cover begins, and the face may be in view before");
  if (followed.vanishes && !steps.back().shown)
    note(steps.back().key.time_s, "a cover ends, and the face may still be in view");
}

void NoteCoversOnShownFaces(Plan& plan) {
  std::vector<const PlanTrack*> shown;
  for (const PlanTrack& track : plan.tracks) {
    if (!track.covered && !track.doubtful) shown.push_back(&track);
  }
  for (const PlanTrack& cover : plan.tracks) {
    if (!cover.covered) continue;
    std::vector<double> times;
    for (const PlanTrack* face : shown) {
      const double to_s = std::min(cover.boxes.back().time_s, face->boxes.back().time_s);
      const double from_s = std::max(cover.boxes.front().time_s, face->boxes.front().time_s);
      for (int step = 0; from_s + step * kComparedEveryS <= to_s; ++step) {
        const double time_s = from_s + step * kComparedEveryS;
        const cv::Rect2f box = face->BoxAt(time_s);
        if ((box & cover.BoxAt(time_s)).area() > kLeastSpoiltShare * box.area())
          times.push_back(time_s);
      }
    }
    if (!times.empty())
      plan.review.push_back({std::ranges::min(times), std::ranges::max(times), cover.id,
                             "its cover lies on a face that is shown"});
  }
}

}  // namespace facetally
