#include "redact/redact.h"

#include <set>

#include "core/limits.h"
#include "core/name.h"
#include "media/input/photo.h"
#include "media/input/source_name.h"
#include "media/output/clip_copy.h"
#include "media/output/photo_copy.h"
#include "media/output/video_writer.h"
#include "redact/look.h"
#include "redact/paint.h"
#include "redact/plan_file.h"
#include "util/fingerprint.h"
#include "util/output_file.h"
#include "workspace/outputs.h"

namespace facetally {
namespace {

void CheckRequest(const Workspace& workspace, const std::string& input, const std::string& output,
                  const RedactOptions& options, bool follows) {
  if (output.empty() && options.plan.empty())
    throw InvalidArgument("give an output to write, a plan, or both");
  if (!options.plan.empty() && IsPipe(options.plan))
    throw InvalidArgument("the plan must be a file");
  if (KindOf(input) == SourceKind::kFile) RequireReadableFile(input);
  if (StampOf(input).empty())
    throw BadInput("{} is not a file; it is read twice, so give one clip or photo",
                   PublicName(input));
  const bool photo = IsPhoto(input);
  const bool fits = photo ? NamesPhotoCopy(output)
                          : std::filesystem::path(output).has_extension() && !IsPipe(output) &&
                                !MisnamesVideo(output);
  if (!output.empty() && !fits) {
    throw InvalidArgument("the output's name must end in {}",
                          photo ? ".jpg, .png or .webp" : ".mp4, .mkv, .mov or .ts");
  }
  if (follows && output.empty()) {
    throw MakeError(ErrorKind::kCannotWrite,
                    "{} exists, and may hold your edits; give an output to follow it, or delete it "
                    "to look again",
                    options.plan);
  }
  if (follows && workspace.config().pipeline.exhaustive)
    throw InvalidArgument("{} exists, so nothing would be searched; delete it to look again",
                          options.plan);
  CheckOutputs(workspace, {output, follows ? "" : options.plan},
               {input, follows ? options.plan : ""});
}

bool SamePeople(const std::vector<std::string>& some, const std::vector<std::string>& others) {
  const auto keys = [](const std::vector<std::string>& names) {
    std::set<std::string> set;
    std::ranges::transform(names, std::inserter(set, set.end()),
                           [](const std::string& name) { return NameKey(name); });
    return set;
  };
  return keys(some) == keys(others);
}

Plan PlanToFollow(const std::string& input, const RedactOptions& options) {
  Plan plan = ReadPlan(options.plan);
  if (plan.file.fingerprint != FingerprintOf(input)) {
    throw BadInput(
        "{} was made for another file, or for {} before that was changed; give {} a plan of its "
        "own",
        options.plan, plan.file.name, input);
  }
  const bool asks = !options.keep.empty() || !options.hide.empty();
  if (asks && !(SamePeople(options.keep, plan.keep) && SamePeople(options.hide, plan.hide))) {
    throw InvalidArgument(
        "{} was made with other people to keep or hide; edit its tracks, or delete it to look "
        "again",
        options.plan);
  }
  plan.style = options.style.value_or(plan.style);
  return plan;
}

RedactReport ReportOn(const Plan& plan) {
  std::set<std::string> shown;
  std::map<std::int64_t, const PlanTrack*> by_id;
  for (const PlanTrack& track : plan.tracks) {
    by_id[track.id] = &track;
    if (!track.covered && track.name) shown.insert(*track.name);
  }
  RedactReport report{{shown.begin(), shown.end()}, plan.review};
  for (ReviewMoment& moment : report.review) {
    if (by_id.contains(moment.track)) moment.box = by_id[moment.track]->BoxAt(moment.start_s);
  }
  return report;
}

void RequireFewEnough(const Covers& covers, cv::Size picture) {
  double pixels = 0;
  for (const cv::Rect2f& box : covers.hidden)
    pixels += (box & cv::Rect2f({}, cv::Size2f(picture))).area();
  if (std::max(std::ssize(covers.hidden), std::ssize(covers.shown)) > kMaxCovers ||
      pixels > kMaxCoverLayers * cv::Size2d(picture).area())
    throw BadInput("the plan has over {} boxes at once, or covers the picture over {} times",
                   kMaxCovers, kMaxCoverLayers);
}

std::vector<std::string> Render(const Plan& plan, const std::string& input,
                                const std::string& output, int threads, const Monitor& monitor) {
  const auto paint = [&](std::span<const Plane> planes, const TimeSpan& span = {}) {
    const Covers covers = plan.CoversDuring(span);
    RequireFewEnough(covers, planes.front().pixels.size());
    Paint(planes, covers);
  };
  if (IsPhoto(input)) return CopyPhoto(input, output, paint, monitor.stop);
  const auto paint_frame = [&](std::span<const Plane> planes, const TimeSpan& span) {
    // Nobody has looked at such a frame.
    if (span.start_s > plan.file.length_s)
      throw BadInput("{} has grown since its faces were looked for; try again", input);
    paint(planes, span);
  };
  return CopyClip(input, output, {.threads = threads, .self_contained = true}, paint_frame,
                  monitor);
}

}  // namespace

std::string RedactedExtension(const std::string& input) { return IsPhoto(input) ? ".jpg" : ".mp4"; }

RedactReport Redact(Workspace& workspace, const std::string& input, const std::string& output,
                    const RedactOptions& options, const Monitor& monitor) {
  const bool follows = std::filesystem::exists(options.plan);
  CheckRequest(workspace, input, output, options, follows);
  const Plan plan =
      follows ? PlanToFollow(input, options)
              : MakePlan(workspace, input, options, /*names=*/!options.plan.empty(), monitor);
  if (plan.file.fingerprint != FingerprintOf(input))
    throw BadInput("{} changed while it was being read; try again", input);
  if (!follows && !options.plan.empty()) {
    if (std::filesystem::exists(options.plan))
      throw MakeError(ErrorKind::kCannotWrite, "{} has appeared meanwhile; choose another name",
                      options.plan);
    WriteFile(options.plan, PlanText(plan), monitor.stop);
  }
  RedactReport report = ReportOn(plan);
  if (!output.empty())
    report.left_out = Render(plan, input, output, workspace.config().threads, monitor);
  for (const std::string& loss : report.left_out)
    workspace.Warn({WarningKind::kDamagedInput, loss});
  return report;
}

}  // namespace facetally
