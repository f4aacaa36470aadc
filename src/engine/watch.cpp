#include "engine/watch.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "config/home_config.h"
#include "config/saved_settings.h"
#include "gallery/learning_sink.h"
#include "media/input/source_name.h"
#include "pipeline/frame_processor.h"
#include "redact/live_covers.h"
#include "render/json_sink.h"
#include "util/sleep.h"
#include "util/text.h"
#include "workspace/outputs.h"

namespace facetally {

namespace {

// Enough to keep the cores busy while one file opens or ends. Each holds some dozens of frames.
constexpr std::size_t kFilesAtOnce = 3;
constexpr double kLearningRecheckS = 0.5;  // A settled track must go on showing new views.

// Whether what is made of it cannot be made again by running the same command.
bool IsFleeting(const SourceConfig& config, const SourceInfo& info) {
  std::error_code ignored;
  return info.live || (KindOf(config.address) != SourceKind::kStream &&
                       !std::filesystem::is_regular_file(config.address, ignored));
}

PlanCovers CoversFor(const Detector& detector, const PipelineOptions& options,
                     const SourceInfo& info) {
  if (options.blur == Blur::kNone) return nullptr;
  const auto covers = std::make_shared<LiveCovers>(detector, options, info.live);
  if (info.live && !info.size.empty()) covers->Prepare(info.size);
  return std::bind_front(&LiveCovers::Update, covers);
}

// A saved camera can be asked for by its name, as one of the config's can.
Config WithCameras(Config config, const WatchRequest& request) {
  if (!request.of_config) config.sources.clear();
  const auto may_be_name = [](const std::string& argument) {
    std::error_code ignored;
    return KindOf(argument) == SourceKind::kFile &&
           !std::filesystem::is_regular_file(argument, ignored);
  };
  if (std::ranges::any_of(request.sources, may_be_name))
    std::ranges::move(ReadSavedSettings(config).sources, std::back_inserter(config.sources));
  return config;
}

class RotationHint : public Sink {
 public:
  RotationHint(const Workspace& workspace, std::string source, int rotation)
      : workspace_(workspace), source_(std::move(source)), rotation_(rotation) {}

  void OnFrame(const FrameResult& result) override {
    if (result.helpful_rotation != 0)
      workspace_.Warn(RotationWarning(source_, result.helpful_rotation, rotation_));
  }

 private:
  const Workspace& workspace_;
  std::string source_;
  int rotation_;
};

}  // namespace

Watch::Watch(Workspace& workspace, WatchRequest request, const std::stop_token& stop)
    : workspace_(workspace),
      request_(std::move(request)),
      stop_with_caller_(stop, [this] { Stop(); }) {
  const std::vector<SourceConfig> sources =
      ChooseSources(WithCameras(workspace.config(), request_), request_.sources);
  if (sources.empty() && !request_.open_ended)
    throw InvalidArgument("a SOURCE is required, or a config file with sources");
  std::vector<std::string> addresses;
  for (const SourceConfig& source : sources) {
    addresses.push_back(source.address);
    titles_.push_back(source.name.empty() ? source.address : Slug(source.name));
  }
  const std::vector<std::string> recordings = RecordingPaths(request_.output, titles_);
  std::vector<std::string> outputs = recordings;
  outputs.insert(outputs.end(), {request_.events, request_.frames, request_.visits});
  CheckOutputs(workspace, outputs, addresses);
  if (request_.output == "-" && std::ranges::count(outputs, "-") > 1)
    throw InvalidArgument(
        "video and JSON cannot share standard output; send one of them to a file");
  if (request_.visits == "-" && std::ranges::count(outputs, "-") > 1)
    throw InvalidArgument("visits cannot share standard output; send them to a file");
  if (std::ranges::count(addresses, "-") > 1) throw InvalidArgument("give - as a source only once");
  for (std::size_t i = 0; i < sources.size(); ++i) Add(sources[i], recordings[i]);
  if (MisnamesVideo(request_.output)) {
    workspace.Warn(
        Caution("{} will be an MP4 video, whatever its name "
                "says; the other kinds are .mkv, .mov and .ts",
                request_.output));
  }
}

void Watch::Add(const SourceConfig& config, const std::string& recording) {
  const std::string& source = config.address;
  namespace fs = std::filesystem;
  if (IsPhoto(source)) throw MakeError(ErrorKind::kPhotoSource, "{} is a photo", source);
  const bool file = KindOf(source) == SourceKind::kFile;
  if (file && fs::is_directory(source))
    throw MakeError(ErrorKind::kFolderSource, "{} is a folder; give its videos, as in {}", source,
                    (fs::path(source) / "*.mp4").string());
  Job& job = jobs_.emplace_back();
  job.name = config.name.empty() ? DistinctName(source) : config.name;
  job.index = next_index_++;
  job.stop = stop_.get_token();
  job.recording = recording;
  job.config = config;
  job.config.source.paced = config.source.paced || request_.paced;
  if (request_.rotation != 0) job.config.source.rotation = request_.rotation;
  if (KindOf(source) == SourceKind::kStream) return;
  Open(job);
  job.length_s = job.source->info().duration_s;
  job.queued = file && fs::is_regular_file(source) && !IsPipe(recording) &&
               !job.config.source.paced && !request_.unhurried && !request_.display;
  if (job.queued && jobs_.size() > kFilesAtOnce) job.source.reset();
}

// The channels of one recorder may differ only in the query, which is not shown.
std::string Watch::DistinctName(const std::string& source) const {
  const std::string name = PublicName(source);
  const auto earlier = std::ranges::count(
      jobs_, name, [](const Job& job) { return PublicName(job.config.address); });
  return earlier == 0 || KindOf(source) != SourceKind::kStream
             ? name
             : fmt::format("{}#{}", name, earlier + 1);
}

bool Watch::Has(const std::string& name) const {
  return std::ranges::any_of(jobs_, [&](const Job& job) { return job.name == name; });
}

bool Watch::has_live_source() const {
  return std::ranges::any_of(jobs_, [](const Job& job) {
    return job.config.source.paced || KindOf(job.config.address) != SourceKind::kFile;
  });
}

void Watch::Observe(MakeObserver make) {
  for (Job& job : jobs_) job.observers.push_back(make(job));
  observers_.push_back(std::move(make));
}

void Watch::Start(const SourceConfig& camera) {
  std::unique_ptr<Job>& place = started_[camera.name];
  const std::size_t index = place ? place->index : next_index_++;
  if (place) place->thread = {};
  place = std::make_unique<Job>();
  Job& job = *place;
  job.index = index;
  job.name = camera.name;
  job.config = camera;
  if (request_.rotation != 0) job.config.source.rotation = request_.rotation;
  for (const MakeObserver& make : observers_) job.observers.push_back(make(job));
  titles_.push_back(Slug(camera.name));  // So that a second start records to another file.
  job.thread = std::jthread([this, &job, titles = titles_](const std::stop_token& own) {
    std::stop_source either;
    const auto end = [&] { either.request_stop(); };
    const std::stop_callback with_own(own, end);
    const std::stop_callback with_all(stop_.get_token(), end);
    job.stop = either.get_token();
    Work(job, [&] {
      job.recording = LateRecordingPath(request_.output, titles);
      CheckOutputs(workspace_, {job.recording}, {request_.events, request_.frames});
    });
  });
}

void Watch::Remove(const std::string& name) {
  const auto started = started_.extract(name);
  if (!started) return;
  started.mapped()->thread = {};
  for (const auto& observer : started.mapped()->observers) observer->OnRemoved();
}

void Watch::EndStarted() {
  for (const auto& [name, job] : started_) job->thread.request_stop();
  started_.clear();
}

bool Watch::HasEnded(const std::string& name) const { return started_.at(name)->finished; }

void Watch::Open(Job& job) const {
  SourceOptions options = job.config.source;
  options.unhurried = request_.unhurried;
  options.sound = !job.recording.empty();
  options.on_outage = [&job](const std::optional<Error>& trouble) {
    for (const auto& observer : job.observers) observer->OnOutage(trouble);
  };
  // A recording or a window wants every frame.
  if (!job.config.substream.empty() && KindOf(job.config.address) == SourceKind::kStream &&
      job.recording.empty() && !request_.display) {
    job.substream = std::make_unique<Substream>(job.config, job.name,
                                                std::bind_front(&Workspace::Warn, &workspace_));
    options.needs_decoding = [&job] {
      return job.substream->NeedsDecoding() ||
             std::ranges::any_of(job.observers, &SourceObserver::IsWatched);
    };
  }
  job.source = OpenSource(job.config.address, options, job.stop);
}

std::shared_ptr<LineWriter> Watch::OpenLines(const std::string& file) const {
  if (file.empty()) return nullptr;
  const bool live =
      request_.open_ended || has_live_source() ||
      std::ranges::any_of(jobs_, [](const Job& job) { return IsFleeting(job.config, {}); });
  return std::make_shared<LineWriter>(file, stop_.get_token(), live);
}

std::unique_ptr<Visits> Watch::FollowVisits() {
  auto visits = std::make_unique<Visits>(workspace_);
  Observe([&all = *visits](const WatchedSource& source) {
    return all.Add(source.index, source.name, source.config.visits);
  });
  // The file is not touched until the broker's settings have proved usable.
  visits->Notify(workspace_.config().mqtt, workspace_.config().webhooks);
  visits_ = OpenLines(request_.visits);
  visits->WriteTo(visits_);
  return visits;
}

void Watch::OpenOutputs() {
  const std::scoped_lock lock(outputs_mutex_);
  if (!events_) events_ = OpenLines(request_.events);
  if (!frames_) frames_ = request_.frames == request_.events ? events_ : OpenLines(request_.frames);
}

void Watch::WarnOfKept(const std::string& file) const {
  workspace_.Warn(
      {WarningKind::kOther, file + " was left as it was, since this run did not finish"});
}

void Watch::WarnOfMissed(const std::string& file, const Job& job, std::int64_t frames) const {
  if (frames == 0) return;
  workspace_.Warn(Caution("{} could not keep up with {}, and lacks {}", file, job.name,
                          Count(frames, "frame")));
}

void Watch::CommitLines() {
  if (std::ranges::all_of(jobs_, &Job::failed)) return;
  for (const auto& [lines, file] : {std::pair(events_, request_.events),
                                    {frames_, request_.frames},
                                    {visits_, request_.visits}}) {
    if (lines && !lines->in_place()) stop_.stop_requested() ? WarnOfKept(file) : lines->Commit();
  }
}

bool Watch::Run(const Monitor& monitor, const std::function<void()>& meanwhile) {
  const FaceModels& models = workspace_.packs().Models(monitor);
  workspace_.recogniser().Live(monitor);
  [[maybe_unused]] const std::future<void> loading = models.PrepareAside();
  std::atomic<std::size_t> next = 0;
  const auto work_through_queue = [&] {
    for (std::size_t i = next++; i < jobs_.size() && !stop_.stop_requested(); i = next++) {
      if (jobs_[i].queued) Work(jobs_[i]);
    }
  };
  std::vector<std::jthread> threads;
  try {
    for (Job& job : jobs_) {
      if (!job.queued) threads.emplace_back([&] { Work(job); });
    }
    for (std::size_t i = 0; i < std::min(kFilesAtOnce, jobs_.size()); ++i)
      threads.emplace_back(work_through_queue);
    if (meanwhile) meanwhile();
  } catch (...) {
    Stop();
    throw;
  }
  threads.clear();
  while (!finished()) SleepFor(3600, stop_.get_token());
  CommitLines();
  return std::ranges::none_of(jobs_, &Job::failed);
}

SourceOutcome Watch::RunSource(Job& job) {
  const FaceModels& models = workspace_.packs().Models();
  const RecogniserSlot& recogniser = workspace_.recogniser().Live();
  const bool learn = workspace_.config().learn;
  PipelineOptions options = job.config.pipeline;
  if (learn) options.sampling.longest_s = std::min(options.sampling.longest_s, kLearningRecheckS);
  if (!job.source) Open(job);
  Source& source = *job.source;
  OpenOutputs();
  const bool fleeting = IsFleeting(job.config, source.info());
  options = workspace_.packs().WithLiveness(options, fleeting, {job.stop});
  const HeldSizes prepared =
      source.info().live ? PrepareForVideo(models, source.info().size, options) : HeldSizes();
  const PlanCovers covers = CoversFor(models.detector(), options, source.info());

  // Each output is a sink of its own, so that none waits for another. Two that share a file share
  // a sink, which keeps their lines in order.
  const bool shared = events_ == frames_;
  JsonSink events(job.name, events_.get(), nullptr);
  JsonSink frames(job.name, shared ? events_.get() : nullptr, frames_.get());
  RecordingSink recording(job.recording, source, job.stop, request_.marks, fleeting);
  DisplaySink display(job.name, source.info().live, request_.display, request_.marks);
  std::vector<Sink*> sinks;
  std::vector<std::string> whole;  // The first sinks' files, which should have every frame.
  for (const auto& [sink, file] :
       {std::pair<Sink*, std::string>(&frames, request_.frames), {&recording, job.recording}}) {
    if (file.empty()) continue;
    sinks.push_back(sink);
    whole.push_back(file == "-" ? "standard output" : file);
  }
  if (events_ && !shared) sinks.push_back(&events);
  if (request_.display) sinks.push_back(&display);
  RotationHint hint(workspace_, job.name, job.config.source.rotation);
  sinks.push_back(&hint);
  if (job.substream) sinks.push_back(job.substream.get());
  Learner learner(workspace_);
  if (learn) sinks.push_back(&learner);
  for (const auto& observer : job.observers) {
    observer->OnOpened(source);
    sinks.push_back(observer.get());
  }

  SourceOutcome outcome;
  try {
    outcome.summary = RunPipeline(source, models, RecogniserSlot(recogniser, job.config.threshold),
                                  options, sinks, covers);
  } catch (const Error&) {
    // The fault may be another output's, and a part is better than no file.
    if (!WouldReplaceData(job.recording)) recording.Commit();
    throw;
  }
  for (std::size_t i = 0; i < whole.size(); ++i)
    WarnOfMissed(whole[i], job, outcome.summary->missed_frames[i]);
  if (source.info().live) outcome.dropped = source.dropped();
  if (!fleeting && job.stop.stop_requested() && WouldReplaceData(job.recording)) {
    WarnOfKept(job.recording);
  } else if (outcome.summary->frames > 0) {
    recording.Commit();
    outcome.recording = job.recording;
  }
  outcome.damage = WhatWasNotRead(source);
  if (learn) outcome.learnt = learner.learnt();
  return outcome;
}

void Watch::Work(Job& job, const std::function<void()>& prepare) {
  SourceOutcome outcome;
  try {
    if (prepare) prepare();
    outcome = RunSource(job);
  } catch (const Error& error) {
    // A stop while waiting for a stream is no failure.
    if (error.kind() != ErrorKind::kInterrupted) outcome.failure = error;
  } catch (const std::exception& error) {
    outcome.failure = Error(ErrorKind::kInternal, error.what());
  }
  job.source.reset();  // Its threads may still tell the observers of an outage.
  job.substream.reset();
  for (const auto& observer : job.observers) observer->OnEnded(outcome);
  job.failed = outcome.failure.has_value();
  job.finished = true;
}

bool Watch::finished() const {
  const auto has_ended = [](const Job& job) { return job.finished.load(); };
  return stop_.stop_requested() ||
         (!jobs_.empty() && next_index_ == jobs_.size() && std::ranges::all_of(jobs_, has_ended));
}

}  // namespace facetally
