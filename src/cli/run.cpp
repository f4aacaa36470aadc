#include "cli/run.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <thread>

#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/outputs.h"
#include "cli/serve.h"
#include "core/error.h"
#include "core/text.h"
#include "media/photo.h"
#include "media/source_name.h"
#include "pipeline/gallery_pack.h"
#include "pipeline/gallery_watch.h"
#include "pipeline/pipeline.h"
#include "pipeline/progress_sink.h"
#include "sinks/attendance.h"
#include "sinks/json_sink.h"
#include "sinks/narrator.h"
#include "sinks/picture_sink.h"

namespace facetally::cli {
namespace {

// One source on its way.
struct Job {
  std::string address;
  std::string name;
  std::string recording;
  std::unique_ptr<Source> source;
  SourceFeed* feed = nullptr;  // With --listen.
  std::atomic<double> length_s = 0;
  std::atomic<double> done_s = 0;
  std::atomic<bool> finished = false;
  bool failed = false;
};

class Runner {
 public:
  // Opens and checks everything before any output is created.
  Runner(Workspace& workspace, const RunArgs& args, bool narrate)
      : config_(workspace.config()), args_(args), narrate_(narrate) {
    if (args.output == "-" && (args.events == "-" || args.frames == "-")) {
      throw UsageError("video and JSON cannot share standard output; send one of them to a file");
    }
    if (std::ranges::count(args.sources, "-") > 1) throw UsageError("give - as a source only once");
    const std::vector<std::string> recordings = RecordingPaths(args.output, args.sources);
    if (args.listen) address_ = http::CheckedAddress(*args.listen, config_.server.token);
    if (args.show) window_.emplace();

    for (const std::string& source : args.sources) {
      if (IsPhoto(source)) throw Error("{} is a photo; use `facetally identify` for those", source);
      Job& job = jobs_.emplace_back();
      job.name = DistinctName(source);
      job.recording = recordings[jobs_.size() - 1];
      job.address = source;
      // A stream may be late, so it opens on its own thread.
      if (KindOf(source) != SourceKind::kStream) Open(job);
    }
    // The page is a way to enroll the first person, and hiding faces needs nobody.
    if (!args.listen && config_.pipeline.blur == Blur::kNone) workspace.RequirePeople();
  }

  bool Run(Workspace& workspace) {
    const FaceModels& models = workspace.Models();
    GalleryWatch watch = workspace.WatchGallery();
    const RecogniserSlot& recogniser = watch.recogniser();
    std::optional<Serving> serving;
    if (address_) {
      std::vector<std::string> names;
      names.reserve(jobs_.size());
      for (const Job& job : jobs_) names.push_back(job.name);
      serving.emplace(workspace, watch, *address_, names);
      std::size_t index = 0;
      for (Job& job : jobs_) job.feed = &serving->feed(index++);
    }
    {
      std::vector<std::jthread> threads;
      for (Job& job : jobs_) threads.emplace_back([&] { Work(job, models, recogniser); });
      const auto finished = [&] {
        return Stop().stop_requested() ||
               std::ranges::all_of(jobs_, [](const Job& job) { return job.finished.load(); });
      };
      if (window_ && window_->Serve(finished)) Stop().request_stop();
    }
    return std::ranges::none_of(jobs_, &Job::failed);
  }

 private:
  // The channels of one recorder may differ only in the query, which is not shown.
  std::string DistinctName(const std::string& source) const {
    const std::string name = PublicName(source);
    const auto earlier =
        std::ranges::count(jobs_, name, [](const Job& job) { return PublicName(job.address); });
    return earlier == 0 || KindOf(source) != SourceKind::kStream
               ? name
               : fmt::format("{}#{}", name, earlier + 1);
  }

  void Open(Job& job) const {
    SourceOptions options = config_.source;
    options.paced = args_.paced;
    options.unhurried = args_.listen.has_value();
    options.sound = !job.recording.empty();
    options.on_outage = [&job](const std::optional<std::string>& trouble) {
      trouble ? Complain(*trouble + ". Trying again until it works.")
              : Tell(job.name + " is connected.");
      if (trouble && job.feed != nullptr) job.feed->SetReconnecting(*trouble);
    };
    job.source = OpenSource(job.address, options, Stop().get_token());
    job.length_s = job.source->info().duration_s;
  }

  // Not before some source has opened, so that a wrong address wipes nothing.
  void OpenOutputs() {
    const std::scoped_lock lock(outputs_mutex_);
    if (!args_.events.empty() && !events_) events_.emplace(args_.events);
    if (!args_.frames.empty() && !frames_) frames_.emplace(args_.frames);
  }

  void Work(Job& job, const FaceModels& models, const RecogniserSlot& recogniser) {
    std::optional<std::string> failure;
    try {
      if (!job.source) Open(job);
      OpenOutputs();
      const SourceInfo info = job.source->info();
      if (info.live) PrepareForVideo(models, info.size, config_.pipeline);
      const std::string prefix = jobs_.size() > 1 ? job.name + "  " : "";
      Attendance attendance;
      JsonSink json(job.name, events_ ? &*events_ : nullptr, frames_ ? &*frames_ : nullptr);
      Narrator narrator(prefix, Print);
      PictureSink pictures(job.name, *job.source, job.recording, window_ ? &*window_ : nullptr);
      ProgressSink progress(info, {}, [&](double done_s, double /*length_s*/) {
        job.done_s = done_s;
        ShowProgress();
      });
      std::vector<Sink*> sinks{&attendance, &json, &progress};
      if (narrate_) sinks.push_back(&narrator);
      if (job.feed != nullptr) {
        job.feed->Attach(*job.source);
        sinks.push_back(job.feed);
      }
      if (window_ || !job.recording.empty()) sinks.push_back(&pictures);

      const PipelineSummary summary =
          RunPipeline(*job.source, models, recogniser, config_.pipeline, sinks);
      Summarise(job, summary, attendance);
    } catch (const std::exception& error) {
      // Ctrl-C while waiting for a stream is no failure.
      if (job.source || !Stop().stop_requested()) failure = error.what();
    }
    job.source.reset();  // Its threads may still tell the feed of an outage.
    if (failure) Complain(*failure);
    if (job.feed != nullptr) job.feed->SetEnded(failure);
    job.failed = failure.has_value();
    job.finished = true;
  }

  void ShowProgress() {
    // JSON goes straight to standard output, and would run into the bar.
    if ((args_.events == "-" || args_.frames == "-") && isatty(STDOUT_FILENO) != 0) return;
    double done_s = 0;
    double total_s = 0;
    bool endless = false;
    for (const Job& job : jobs_) {
      done_s += job.done_s;
      total_s += job.length_s;
      endless = endless || job.length_s == 0;
    }
    bar_.Update(done_s, endless ? 0 : total_s);
  }

  static void Summarise(Job& job, const PipelineSummary& summary, const Attendance& attendance) {
    const std::string dropped =
        job.source->info().live ? fmt::format(", {} dropped", job.source->dropped()) : "";
    Tell(fmt::format("{}: {} in {:.1f} s ({:.0f} fps{}). Saw {}.", job.name,
                     Count(summary.frames, "frame"), summary.seconds,
                     static_cast<double>(summary.frames) / summary.seconds, dropped,
                     attendance.Describe()));
    if (!job.recording.empty() && job.recording != "-" && summary.frames > 0) {
      Tell("Wrote " + job.recording);
    }
    if (const std::optional<std::string> damage = job.source->damage()) {
      Complain("warning: " + *damage);
    }
  }

  const Config& config_;
  const RunArgs& args_;
  const bool narrate_;
  std::optional<http::Address> address_;
  std::optional<Window> window_;
  std::list<Job> jobs_;
  std::mutex outputs_mutex_;
  std::optional<LineWriter> events_;
  std::optional<LineWriter> frames_;
  ProgressBar bar_{"Running (Ctrl-C stops)"};
};

}  // namespace

int RunSources(Workspace& workspace, const RunArgs& args, bool narrate) {
  return Runner(workspace, args, narrate).Run(workspace) ? 0 : 1;
}

int Run(const CommonArgs& common, const RunArgs& args) {
  Workspace workspace(common);
  std::vector<std::string> outputs = RecordingPaths(args.output, args.sources);
  outputs.insert(outputs.end(), {args.events, args.frames});
  std::vector<std::string> inputs = args.sources;
  inputs.insert(inputs.end(), {workspace.config().gallery,
                               Sightings::FileBeside(workspace.config().gallery), common.config});
  CheckOutputs(outputs, inputs);
  const bool no_output =
      !args.show && args.output.empty() && args.events.empty() && args.frames.empty();
  return RunSources(workspace, args, no_output);
}

}  // namespace facetally::cli
