#include "gallery/enroll/plan.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "core/name.h"
#include "gallery/enroll/person_clusters.h"
#include "gallery/enroll/pick_varied.h"
#include "media/input/source_name.h"
#include "pipeline/results.h"
#include "util/sha256.h"
#include "util/text.h"
#include "util/time.h"

namespace facetally {
namespace {

constexpr std::size_t kMaxListed = 8;
constexpr std::size_t kMaxChoices = 60;

bool IsLive(const std::string& source) {
  return KindOf(source) == SourceKind::kCamera || KindOf(source) == SourceKind::kStream;
}

TimeSpan SpanFor(const Media& media, TimeSpan span, const EnrollLimits& limits) {
  if (media.is_photo()) return {};
  if (IsLive(media.source) && std::isinf(span.end_s)) span.end_s = span.start_s + limits.live_s;
  return span;
}

Origin OriginOf(const Media& media, const TimeSpan& span) {
  const std::string& source = media.source;
  Origin origin{"", "", span.start_s, span.end_s};
  if (!media.in_memory() && KindOf(source) == SourceKind::kFile) {
    RequireReadableFile(source);
    origin.label = std::filesystem::absolute(source).lexically_normal();
    if (std::filesystem::is_regular_file(source)) origin.sha256 = Sha256OfFile(source);
  } else {
    // The time tells recordings apart, so that one can be taken back.
    origin.label = fmt::format("{}@{}", source == "-" ? "stdin" : PublicName(source),
                               UtcText(std::chrono::system_clock::now()));
  }
  if (!media.label.empty()) origin.label = media.label;
  return origin;
}

std::vector<SourcePlan> FindOrigins(const PlanRequest& request, const TimeSpan& span,
                                    const EnrollLimits& limits) {
  std::vector<SourcePlan> plans;
  std::vector<Origin> known = request.known_origins;
  for (const Media& media : request.sources) {
    SourcePlan& plan = plans.emplace_back();
    plan.source = PublicName(media.source);
    plan.failure = FailureOf([&] { plan.origin = OriginOf(media, SpanFor(media, span, limits)); });
    plan.already_enrolled =
        std::ranges::any_of(known, [&](const Origin& old) { return Includes(old, plan.origin); });
    known.push_back(plan.origin);
  }
  return plans;
}

// Sources that are enrolled already are read too: they say who is meant in the new ones.
std::vector<SourceFaces> GatherAll(const PlanRequest& request, std::vector<SourcePlan>& plans,
                                   const MediaReader& reader, const Progress& progress) {
  const std::vector<Media>& sources = request.sources;
  std::vector<SourceFaces> found(plans.size());
  RunBatch(sources, reader.pipeline.threads, progress, [&](std::size_t i, const Progress& within) {
    SourcePlan& plan = plans[i];
    if (plan.failure) return;
    MediaReader part = reader;
    part.source.span = {plan.origin.start_s, plan.origin.end_s};
    plan.failure = FailureOf([&] {
      found[i] = GatherFaces(sources[i], part, within,
                             request.by_program ? Kept::kFitToEnroll : Kept::kGood);
    });
  });
  return found;
}

std::string ListClusters(std::span<const PersonCluster> clusters, const EnrollmentPlan& plan,
                         std::span<const SourceFaces> found) {
  std::vector<std::string> entries;
  for (const PersonCluster& cluster : clusters.first(std::min(clusters.size(), kMaxListed))) {
    const FaceTrackRef& first = cluster.tracks.front();
    std::string entry = fmt::format("{}: {:.0f}% across, {:.0f}% down", entries.size() + 1,
                                    100 * first.track->place.x, 100 * first.track->place.y);
    if (!found[first.source].photo) entry += ", from " + Timecode(first.track->first_s);
    if (found.size() > 1) entry += ", in " + plan.sources[first.source].source;
    entries.push_back(entry);
  }
  if (clusters.size() > kMaxListed) entries.emplace_back("and so on");
  return fmt::format("{}", fmt::join(entries, "; "));
}

// Sets the plan's refusal when it returns nothing although there are people.
const PersonCluster* Choose(std::span<const PersonCluster> clusters,
                            std::span<const SourceFaces> found, const std::optional<int>& face,
                            EnrollmentPlan& plan) {
  if (clusters.empty()) return nullptr;
  if (face && *face >= 1 && *face <= std::ssize(clusters)) return &clusters[*face - 1];
  if (const std::optional<std::size_t> dominant = FindDominant(clusters); dominant && !face)
    return &clusters[*dominant];
  const std::string people = Count(std::ssize(clusters), "person", "people");
  plan.refusal = MakeError(ErrorKind::kSeveralFaces, "{} ({})",
                           face ? fmt::format("there is no face {} among {}", *face, people)
                                : fmt::format("found {}, and none of them dominates", people),
                           ListClusters(clusters, plan, found));
  for (const PersonCluster& cluster : clusters.first(std::min(clusters.size(), kMaxChoices))) {
    const std::vector<Sample>& samples = cluster.tracks.front().track->samples;
    plan.choices.push_back(
        samples.empty() ? "" : std::ranges::max_element(samples, {}, &Sample::quality)->jpeg);
  }
  return nullptr;
}

void PlanSource(SourcePlan& plan, const SourceFaces& found,
                const std::vector<const FaceTrack*>& tracks, const PlanRequest& request,
                std::vector<Embedding>& known, int limit, double duplicate) {
  std::vector<Sample> candidates;
  for (const FaceTrack* track : tracks) {
    for (const auto& [flaw, count] : track->flawed)
      plan.skipped[std::string(Describe(flaw))] += count;
    for (const Sample& sample : track->samples) {
      const Origin moment{"", plan.origin.sha256, sample.time_s, sample.time_s};
      if (std::ranges::any_of(request.known_origins,
                              [&](const Origin& old) { return Includes(old, moment); })) {
        ++plan.skipped["enrolled already"];
      } else {
        candidates.push_back(sample);
      }
    }
  }
  for (const std::size_t i : PickVaried(candidates, known, limit, duplicate)) {
    plan.samples.push_back(candidates[i]);
    known.push_back(candidates[i].embedding);
  }
  std::ranges::sort(plan.samples, {}, &Sample::time_s);
  if (const auto rest = static_cast<int>(candidates.size() - plan.samples.size()); rest > 0) {
    plan.skipped["too like those kept"] = rest;
  }

  if (found.frames == 0) {
    plan.unusable = "it has no frames between that start and end";
  } else if (found.tracks.empty()) {
    plan.unusable = "no face found";
  } else if (tracks.empty()) {
    plan.unusable = "it seems to show someone else";
  } else if (std::ranges::all_of(tracks,
                                 [](const FaceTrack* track) { return track->samples.empty(); })) {
    const auto worst =
        std::ranges::max_element(plan.skipped, {}, [](const auto& entry) { return entry.second; });
    plan.unusable = "the face is " + (worst == plan.skipped.end() ? "unclear" : worst->first);
  }
}

std::optional<Error> WhyNothing(const EnrollmentPlan& plan) {
  const auto usable = [](const SourcePlan& source) {
    return source.already_enrolled || !source.samples.empty() ||
           (!source.failure && source.unusable.empty());
  };
  if (std::ranges::any_of(plan.sources, usable)) return std::nullopt;
  const std::string advice = "use a clip or a photo that shows the face clearly, from the front";
  if (plan.sources.size() != 1)
    return MakeError(ErrorKind::kNoFace, "none of the sources has a usable face; {}", advice);
  const SourcePlan& only = plan.sources.front();
  return only.failure.value_or(
      MakeError(ErrorKind::kNoFace, "{}: {}; {}", only.source, only.unusable, advice));
}

}  // namespace

PlanRequest MakePlanRequest(const Gallery& gallery, const std::string& name,
                            std::vector<Media> sources) {
  const std::optional<Person> person = gallery.Find(name);
  if (!person) return {TidyName(name), std::move(sources), {}, {}};
  return {person->name, std::move(sources), gallery.Origins(person->id),
          gallery.Embeddings(person->id)};
}

std::vector<Embedding> EnrollmentPlan::NewEmbeddings() const {
  std::vector<Embedding> embeddings;
  for (const SourcePlan& source : sources) {
    for (const Sample& sample : source.samples) embeddings.push_back(sample.embedding);
  }
  return embeddings;
}

bool LookUnlike(std::span<const Embedding> some, std::span<const Embedding> others,
                const Comparison& comparison) {
  return !some.empty() && !others.empty() &&
         !comparison.Same(MeanEmbedding(some), MeanEmbedding(others), Certainty::kConceivable);
}

void EnrollmentPlan::WarnIfUnlike(std::span<const Embedding> earlier,
                                  const Comparison& comparison) {
  if (!LookUnlike(NewEmbeddings(), earlier, comparison)) return;
  warnings.push_back({WarningKind::kUnlikeEarlier,
                      fmt::format("these faces do not look like the {} enrolled before", name),
                      {name}});
}

EnrollmentPlan PlanEnrollment(const PlanRequest& request, const MediaReader& reader,
                              const EnrollLimits& limits, const Progress& progress) {
  EnrollmentPlan plan{request.name, FindOrigins(request, reader.source.span, limits)};
  plan.by_program = request.by_program;
  const auto is_new = [](const SourcePlan& source) { return !source.already_enrolled; };
  if (!plan.sources.empty() && std::ranges::none_of(plan.sources, is_new)) return plan;

  const Comparison comparison(reader.models.distances());
  const std::vector<SourceFaces> found = GatherAll(request, plan.sources, reader, progress);
  for (std::size_t i = 0; i < found.size(); ++i) {
    const SourceFaces& part = found[i];
    if (part.damage) plan.warnings.push_back({WarningKind::kDamagedInput, *part.damage});
    if (part.helpful_rotation != 0)
      plan.warnings.push_back(
          RotationWarning(plan.sources[i].source, part.helpful_rotation, reader.source.rotation));
  }
  const std::vector<PersonCluster> clusters = ClusterTracks(found, comparison);
  const PersonCluster* chosen = Choose(clusters, found, request.face, plan);
  if (plan.refusal) return plan;

  std::vector<std::vector<const FaceTrack*>> tracks(found.size());
  for (const PersonCluster& cluster : clusters) {
    std::vector<bool> counted(found.size());
    for (const FaceTrackRef& ref : cluster.tracks) {
      if (&cluster == chosen) {
        tracks[ref.source].push_back(ref.track);
      } else if (!counted[ref.source]) {
        counted[ref.source] = true;
        ++plan.sources[ref.source].other_people;
      }
    }
  }
  std::vector<Embedding> known = request.known_embeddings;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!is_new(plan.sources[i])) continue;
    PlanSource(plan.sources[i], found[i], tracks[i], request, known, limits.max_samples,
               reader.models.distances().duplicate);
  }
  plan.refusal = WhyNothing(plan);

  plan.WarnIfUnlike(request.known_embeddings, comparison);
  return plan;
}

}  // namespace facetally
