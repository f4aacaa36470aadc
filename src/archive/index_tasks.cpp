#include "archive/index_tasks.h"

#include <nlohmann/json.hpp>

#include "inference/known_packs.h"
#include "media/input/source_name.h"
#include "util/fingerprint.h"

// They travel as CBOR, whose strings nlohmann passes on as they are, even a JPEG.
namespace facetally {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SearchOptions, size_px, interval_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrackerOptions, start_score, memory_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(QualityOptions, min_face_px, max_turn, min_sharpness, min_score,
                                   use_poor_faces)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SamplingOptions, eager_s, steady_s, settled_s, longest_s,
                                   spacing_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VoteOptions, min_samples, set_size, name_early)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PipelineOptions, exhaustive, search, tracker, quality, sampling,
                                   vote)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PackRecord, name, location, identity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimeSpan, start_s, end_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FilePart, path, fingerprint, span)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SightingFace, embedding, quality, weight, good_look)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sample, quality, jpeg)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WholeTrack, id, start_s, end_s, middle_s, box.x, box.y,
                                   box.width, box.height, faces, crops, clear, beside)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IndexedFile, at_s, length_s, fps, size.width, size.height,
                                   timecode, sound_channels)

namespace {

using Message = nlohmann::json;

// Raise the last number with any change to the messages, or to what ReadPart finds.
constexpr const char* kTaskVersion = FACETALLY_VERSION " (tasks 2)";

std::string AsBytes(const Message& message) {
  std::string bytes;
  Message::to_cbor(message, bytes);
  return bytes;
}

std::string EncodeResult(const PartResult& result) {
  if (const Error* failure = std::get_if<Error>(&result))
    return AsBytes({{"failure", failure->what()}, {"kind", failure->kind()}});
  const auto& found = std::get<FileTracks>(result);
  return AsBytes(
      {{"file", found.file}, {"tracks", found.tracks}, {"damage", found.damage.value_or("")}});
}

void RequireInSight(const FilePart& part) {
  const std::optional<Error> failure = FailureOf([&] {
    RequireReadableFile(part.path);
    if (FingerprintOf(part.path) != part.fingerprint)
      throw BadInput("{} is another file there, or has changed", part.path);
  });
  if (failure) throw Error(ErrorKind::kUnseenFile, failure->what());
}

}  // namespace

std::string EncodeTask(const IndexPlan& plan, std::size_t part) {
  if (part >= plan.parts().size()) throw InvalidArgument("there is no task {}", part);
  const Pack& pack = plan.models().pack();
  return AsBytes(
      {{"version", kTaskVersion},
       {"pack", PackRecord{pack.manifest().name, pack.location(), plan.models().identity()}},
       {"options", plan.config().pipeline},
       {"part", plan.parts()[part]}});
}

PartResult DecodeResult(const std::string& bytes) try {
  const Message result = Message::from_cbor(bytes);
  if (result.contains("failure"))
    return Error(result.at("kind").get<ErrorKind>(), result.at("failure").get<std::string>());
  const auto damage = result.at("damage").get<std::string>();
  return FileTracks{result.at("file").get<IndexedFile>(),
                    result.at("tracks").get<std::vector<WholeTrack>>(),
                    damage.empty() ? std::nullopt : std::optional(damage)};
} catch (const Message::exception&) {
  throw InvalidArgument("that is not the result of a task");
}

std::shared_ptr<const FaceModels> TaskReader::ModelsOf(const PackRecord& wanted,
                                                       const Monitor& monitor) {
  const std::scoped_lock lock(mutex_);
  const std::string own = ResolveConfig({}).models;
  const std::optional<Error> failure = FailureOf([&] {
    if (models_ && (models_->identity() == wanted.identity || !own.empty())) return;
    const Pack pack(own.empty() ? FindPack(wanted.name, wanted.identity, wanted.location) : own);
    pack.FetchMissing(monitor);
    const int copies = std::clamp(tasks_at_once_, 1, 4);
    models_ = std::make_shared<FaceModels>(
        pack, RuntimeOptions{.detectors = copies, .embedders = copies});
  });
  if (failure) throw Error(ErrorKind::kUnfitWorker, failure->what());
  if (models_->identity() == wanted.identity) return models_;
  throw MakeError(ErrorKind::kUnfitWorker, "it has the pack {} (id {}), not {} (id {})",
                  models_->pack().manifest().name, models_->identity(), wanted.name,
                  wanted.identity);
}

std::string TaskReader::Read(const std::string& bytes, const std::stop_token& stop) try {
  const Message task = Message::from_cbor(bytes);
  if (const auto version = task.at("version").get<std::string>(); version != kTaskVersion)
    throw MakeError(ErrorKind::kUnfitWorker, "it has facetally {}, not {}", kTaskVersion, version);
  const Monitor monitor{stop};
  const auto models = ModelsOf(task.at("pack").get<PackRecord>(), monitor);
  const auto part = task.at("part").get<FilePart>();
  RequireInSight(part);
  const PartResult result =
      ReadPart(part, {*models, {}, task.at("options").get<PipelineOptions>(), stop}, NoProgress);
  monitor.ThrowIfStopped();  // A stopped clip looks like a short one.
  return EncodeResult(result);
} catch (const Message::exception&) {
  throw InvalidArgument("that is not a task");
}

}  // namespace facetally
