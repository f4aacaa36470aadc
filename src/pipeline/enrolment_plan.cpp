#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <filesystem>

#include "core/error.h"
#include "core/sha256.h"
#include "core/text.h"
#include "gallery/name.h"
#include "media/photo.h"
#include "media/source_name.h"
#include "pipeline/cast.h"
#include "pipeline/enrolment.h"

namespace facetally {
namespace {

constexpr std::size_t kMaxListed = 8;

bool IsLive(const std::string& source) {
  return KindOf(source) == SourceKind::kCamera || KindOf(source) == SourceKind::kStream;
}

TimeSpan SpanFor(const std::string& source, const EnrolOptions& options) {
  if (IsPhoto(source)) return {};
  TimeSpan span = options.source.span;
  if (IsLive(source) && std::isinf(span.end_s)) span.end_s = span.start_s + options.limits.live_s;
  return span;
}

Origin OriginOf(const std::string& source, const TimeSpan& span) {
  Origin origin{"", "", span.start_s, span.end_s};
  if (KindOf(source) == SourceKind::kFile) {
    RequireReadableFile(source);
    origin.label = std::filesystem::absolute(source).lexically_normal();
    if (std::filesystem::is_regular_file(source)) origin.sha256 = Sha256OfFile(source);
  } else {
    // The time tells sessions apart, so that one can be taken back.
    origin.label = fmt::format("{}@{}", source == "-" ? "stdin" : PublicName(source),
                               UtcText(std::chrono::system_clock::now()));
  }
  return origin;
}

std::vector<SourcePlan> Identify(const EnrolRequest& request, const EnrolOptions& options) {
  std::vector<SourcePlan> plans;
  std::vector<Origin> known = request.known_origins;
  for (const std::string& source : request.sources) {
    SourcePlan& plan = plans.emplace_back();
    plan.source = source;
    try {
      plan.origin = OriginOf(source, SpanFor(source, options));
    } catch (const Error& error) {
      plan.failure = error.what();
    }
    plan.already_enrolled =
        std::ranges::any_of(known, [&](const Origin& old) { return Covers(old, plan.origin); });
    known.push_back(plan.origin);
  }
  return plans;
}

// Sources that are enrolled already are read too: they say who is meant in the new ones.
std::vector<Footage> GatherAll(std::vector<SourcePlan>& plans, const FaceModels& models,
                               const EnrolOptions& options, const std::stop_token& stop,
                               const Progress& progress) {
  std::vector<Footage> footage(plans.size());
  std::atomic<int> done = 0;
  const auto total = static_cast<double>(plans.size());
  const auto gather = [&](std::size_t i) {
    SourcePlan& plan = plans[i];
    SourceOptions source_options = options.source;
    source_options.span = {plan.origin.start_s, plan.origin.end_s};
    try {
      footage[i] = GatherFootage(plan.source, models, source_options, options.pipeline, stop,
                                 [&](double at, double length) {
                                   progress(done + (length > 0 ? at / length : 0), total);
                                 });

    } catch (const Error& error) {
      plan.failure = error.what();
    }
    progress(++done, total);
  };
  // Photos share the threads; a clip's pipeline uses them all.
  std::vector<std::size_t> photos;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    if (plans[i].failure) continue;
    IsPhoto(plans[i].source) ? photos.push_back(i) : gather(i);
  }
  tbb::parallel_for(std::size_t{0}, photos.size(), [&](std::size_t i) { gather(photos[i]); });
  return footage;
}

std::string ListCast(std::span<const CastMember> cast, const EnrolPlan& plan,
                     std::span<const Footage> footage) {
  std::vector<std::string> entries;
  for (const CastMember& member : cast.first(std::min(cast.size(), kMaxListed))) {
    const TakeRef& first = member.takes.front();
    std::string entry = fmt::format("{}: {:.0f}% across, {:.0f}% down", entries.size() + 1,
                                    100 * first.take->place.x, 100 * first.take->place.y);
    if (!footage[first.footage].photo) entry += ", from " + Timecode(first.take->first_s);
    if (footage.size() > 1) entry += ", in " + PublicName(plan.sources[first.footage].source);
    entries.push_back(entry);
  }
  if (cast.size() > kMaxListed) entries.emplace_back("and so on");
  return fmt::format("{}", fmt::join(entries, "; "));
}

// Sets the plan's refusal when it returns nothing for a cast that is not empty.
const CastMember* Choose(std::span<const CastMember> cast, std::span<const Footage> footage,
                         const std::optional<int>& face, EnrolPlan& plan) {
  if (cast.empty()) return nullptr;
  if (face && *face <= std::ssize(cast)) return &cast[*face - 1];
  if (const std::optional<std::size_t> lead = FindLead(cast); lead && !face) return &cast[*lead];
  const std::string people = Count(std::ssize(cast), "person", "people");
  plan.refusal = fmt::format(
      "{}; choose with --face N ({}), or give a part or a picture with only that person",
      face ? fmt::format("there is no face {} among {}", *face, people)
           : fmt::format("found {}, and none of them dominates", people),
      ListCast(cast, plan, footage));
  return nullptr;
}

void PlanSource(SourcePlan& plan, const Footage& footage, const std::vector<const Take*>& takes,
                const EnrolRequest& request, std::vector<Feature>& known, int limit,
                double duplicate) {
  std::vector<Sample> candidates;
  for (const Take* take : takes) {
    for (const auto& [flaw, count] : take->flawed)
      plan.skipped[std::string(Describe(flaw))] += count;
    for (const Sample& sample : take->samples) {
      const Origin moment{"", plan.origin.sha256, sample.time_s, sample.time_s};
      if (std::ranges::any_of(request.known_origins,
                              [&](const Origin& old) { return Covers(old, moment); })) {
        ++plan.skipped["enrolled already"];
      } else {
        candidates.push_back(sample);
      }
    }
  }
  for (const std::size_t i : PickVaried(candidates, known, limit, duplicate)) {
    plan.samples.push_back(candidates[i]);
    known.push_back(candidates[i].feature);
  }
  std::ranges::sort(plan.samples, {}, &Sample::time_s);
  if (const auto rest = static_cast<int>(candidates.size() - plan.samples.size()); rest > 0) {
    plan.skipped["too like those kept"] = rest;
  }

  if (footage.frames == 0) {
    plan.unusable = "it has no frames between --start and --end";
  } else if (footage.takes.empty()) {
    plan.unusable = "no face found";
  } else if (takes.empty()) {
    plan.unusable = "it seems to show someone else";
  } else if (std::ranges::all_of(takes, [](const Take* take) { return take->samples.empty(); })) {
    const auto worst =
        std::ranges::max_element(plan.skipped, {}, [](const auto& entry) { return entry.second; });
    plan.unusable = "the face is " + (worst == plan.skipped.end() ? "unclear" : worst->first);
  }
}

std::optional<std::string> WhyNothing(const EnrolPlan& plan) {
  const auto usable = [](const SourcePlan& source) {
    return source.already_enrolled || !source.samples.empty() ||
           (!source.failure && source.unusable.empty());
  };
  if (std::ranges::any_of(plan.sources, usable)) return std::nullopt;
  const std::string advice = "use a clip or a photo that shows the face clearly, from the front";
  if (plan.sources.size() != 1) return "none of the sources has a usable face; " + advice;
  const SourcePlan& only = plan.sources.front();
  return only.failure.value_or(
      fmt::format("{}: {}; {}", PublicName(only.source), only.unusable, advice));
}

}  // namespace

EnrolRequest MakeEnrolRequest(const Gallery& gallery, const std::string& name,
                              std::vector<std::string> sources) {
  const std::optional<Person> person = gallery.Find(name);
  if (!person) return {TidyName(name), std::move(sources), {}, {}};
  return {person->name, std::move(sources), gallery.Origins(person->id),
          gallery.Features(person->id)};
}

std::vector<Feature> EnrolPlan::NewFeatures() const {
  std::vector<Feature> features;
  for (const SourcePlan& source : sources) {
    for (const Sample& sample : source.samples) features.push_back(sample.feature);
  }
  return features;
}

EnrolPlan PlanEnrolment(const EnrolRequest& request, const FaceModels& models,
                        const EnrolOptions& options, const std::stop_token& stop,
                        const Progress& progress) {
  EnrolPlan plan{request.name, Identify(request, options), std::nullopt, {}};
  const auto is_new = [](const SourcePlan& source) { return !source.already_enrolled; };
  if (!plan.sources.empty() && std::ranges::none_of(plan.sources, is_new)) return plan;

  const DistanceScale& distances = models.distances();
  const std::vector<Footage> footage = GatherAll(plan.sources, models, options, stop, progress);
  for (const Footage& part : footage) {
    if (part.damage) plan.warnings.push_back(*part.damage);
  }
  const std::vector<CastMember> cast = GroupTakes(footage, distances);
  const CastMember* chosen = Choose(cast, footage, options.face, plan);
  if (plan.refusal) return plan;

  std::vector<std::vector<const Take*>> takes(footage.size());
  for (const CastMember& member : cast) {
    std::vector<bool> counted(footage.size());
    for (const TakeRef& ref : member.takes) {
      if (&member == chosen) {
        takes[ref.footage].push_back(ref.take);
      } else if (!counted[ref.footage]) {
        counted[ref.footage] = true;
        ++plan.sources[ref.footage].other_people;
      }
    }
  }
  std::vector<Feature> known = request.known_features;
  for (std::size_t i = 0; i < footage.size(); ++i) {
    if (!is_new(plan.sources[i])) continue;
    PlanSource(plan.sources[i], footage[i], takes[i], request, known, options.limits.max_samples,
               distances.duplicate);
  }
  plan.refusal = WhyNothing(plan);

  const std::vector<Feature> added = plan.NewFeatures();
  if (!added.empty() && !request.known_features.empty() &&
      CosineDistance(MeanFeature(added), MeanFeature(request.known_features)) >
          distances.same_person) {
    plan.warnings.push_back(
        fmt::format("these faces do not look like the {0} enrolled before; if they are someone "
                    "else, take them back with `facetally people remove \"{0}\" --source FILE`",
                    plan.name));
  }
  return plan;
}

}  // namespace facetally
