#include "engine/watch.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "engine/outputs.h"
#include "media/input/source_name.h"
#include "pipeline/frame_processor.h"
#include "sinks/json_sink.h"

namespace facetally {

Watch::Watch(Workspace& workspace, WatchRequest request, const std::stop_token& stop)
    : workspace_(workspace),
      request_(std::move(request)),
      stop_with_caller_(stop, [this] { Stop(); }) {
  const std::vector<std::string> recordings = RecordingPaths(request_.output, request_.sources);
  std::vector<std::string> outputs = recordings;
  outputs.insert(outputs.end(), {request_.events, request_.frames});
  CheckOutputs(workspace.config(), outputs, request_.sources);
  if (request_.output == "-" && (request_.events == "-" || request_.frames == "-"))
    throw InvalidArgument(
        "video and JSON cannot share standard output; send one of them to a file");
  if (std::ranges::count(request_.sources, "-") > 1)
    throw InvalidArgument("give - as a source only once");

  for (const std::string& source : request_.sources) {
    if (IsPhoto(source)) throw MakeError(ErrorKind::kPhotoSource, "{} is a photo", source);
    Job& job = jobs_.emplace_back();
    job.name = DistinctName(source);
    job.recording = recordings[jobs_.size() - 1];
    job.address = source;
    if (KindOf(source) != SourceKind::kStream) Open(job);
  }
}

// The channels of one recorder may differ only in the query, which is not shown.
std::string Watch::DistinctName(const std::string& source) const {
  const std::string name = PublicName(source);
  const auto earlier =
      std::ranges::count(jobs_, name, [](const Job& job) { return PublicName(job.address); });
  return earlier == 0 || KindOf(source) != SourceKind::kStream
             ? name
             : fmt::format("{}#{}", name, earlier + 1);
}

std::vector<std::string> Watch::names() const {
  std::vector<std::string> names;
  names.reserve(jobs_.size());
  for (const Job& job : jobs_) names.push_back(job.name);
  return names;
}

void Watch::Observe(std::size_t source, SourceObserver& observer) {
  jobs_.at(source).observers.push_back(&observer);
}

void Watch::Open(Job& job) const {
  SourceOptions options = workspace_.config().source;
  options.paced = request_.paced;
  options.unhurried = request_.unhurried;
  options.sound = !job.recording.empty();
  options.on_outage = [&job](const std::optional<Error>& trouble) {
    for (SourceObserver* observer : job.observers) observer->OnOutage(trouble);
  };
  job.source = OpenSource(job.address, options, stop_.get_token());
}

void Watch::OpenOutputs() {
  const std::scoped_lock lock(outputs_mutex_);
  if (!request_.events.empty() && !events_) events_.emplace(request_.events);
  if (!request_.frames.empty() && !frames_) frames_.emplace(request_.frames);
}

bool Watch::Run(const Monitor& monitor, const std::function<void()>& meanwhile) {
  const FaceModels& models = workspace_.Models(monitor);
  const RecogniserSlot& recogniser = workspace_.LiveRecogniser(monitor);
  std::vector<std::jthread> threads;
  try {
    for (Job& job : jobs_) threads.emplace_back([&] { Work(job, models, recogniser); });
    if (meanwhile) meanwhile();
  } catch (...) {
    Stop();
    throw;
  }
  threads.clear();
  return std::ranges::none_of(jobs_, &Job::failed);
}

SourceOutcome Watch::RunSource(Job& job, const FaceModels& models,
                               const RecogniserSlot& recogniser) {
  const PipelineOptions& options = workspace_.config().pipeline;
  if (!job.source) Open(job);
  Source& source = *job.source;
  OpenOutputs();
  if (source.info().live) PrepareForVideo(models, source.info().size, options);

  JsonSink json(job.name, events_ ? &*events_ : nullptr, frames_ ? &*frames_ : nullptr);
  PictureSink pictures(job.name, source, job.recording, request_.display);
  std::vector<Sink*> sinks{&json};
  for (SourceObserver* observer : job.observers) {
    observer->OnOpened(source);
    sinks.push_back(observer);
  }
  if (request_.display || !job.recording.empty()) sinks.push_back(&pictures);

  SourceOutcome outcome;
  outcome.summary = RunPipeline(source, models, recogniser, options, sinks);
  if (source.info().live) outcome.dropped = source.dropped();
  if (outcome.summary->frames > 0) outcome.recording = job.recording;
  outcome.damage = source.damage();
  return outcome;
}

void Watch::Work(Job& job, const FaceModels& models, const RecogniserSlot& recogniser) {
  SourceOutcome outcome;
  try {
    outcome = RunSource(job, models, recogniser);
  } catch (const Error& error) {
    // A stop while waiting for a stream is no failure.
    if (error.kind() != ErrorKind::kInterrupted) outcome.failure = error;
  } catch (const std::exception& error) {
    outcome.failure = Error(ErrorKind::kInternal, error.what());
  }
  job.source.reset();  // Its threads may still tell the observers of an outage.
  for (SourceObserver* observer : job.observers) observer->OnEnded(outcome);
  job.failed = outcome.failure.has_value();
  job.finished = true;
}

bool Watch::finished() const {
  return stop_.stop_requested() ||
         std::ranges::all_of(jobs_, [](const Job& job) { return job.finished.load(); });
}

}  // namespace facetally
