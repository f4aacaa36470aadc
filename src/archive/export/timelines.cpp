#include "archive/export/timelines.h"

#include <fmt/ranges.h>
#include <glib.h>

#include <array>
#include <filesystem>
#include <set>

#include "archive/export/smpte.h"
#include "archive/export/tables.h"
#include "util/json.h"

namespace facetally {
namespace {

constexpr double kSameFps = 0.01;
constexpr std::size_t kMostEvents = 999;

struct FrameRange {
  FrameRange(double start_s, double end_s, double fps)
      : first(std::llround(start_s * fps)),
        count(std::max<std::int64_t>(1, std::llround(end_s * fps) - first)) {}

  std::int64_t first;
  std::int64_t count;
};

Json OtioRange(double start_s, double end_s, const IndexedFile& file) {
  const double fps = file.fps;
  const auto time = [&](std::int64_t frames) {
    return Json{
        {"OTIO_SCHEMA", "RationalTime.1"}, {"rate", fps}, {"value", static_cast<double>(frames)}};
  };
  const FrameRange range(start_s, end_s, fps);
  return {{"OTIO_SCHEMA", "TimeRange.1"},
          {"start_time", time(Smpte(fps, file.timecode).FrameAt(file.timecode) + range.first)},
          {"duration", time(range.count)}};
}

std::string FileUrl(const std::string& path) {
  g_autofree char* url = g_filename_to_uri(path.c_str(), nullptr, nullptr);
  return url;
}

Json OtioTrack(const char* name, const char* kind, const Json& items) {
  return {{"OTIO_SCHEMA", "Track.1"}, {"name", name}, {"kind", kind}, {"children", items}};
}

// Timecode has two digits for the frame, and editors know only these rates. For any other, this is
// one that it divides or is a multiple of, or else the nearest.
double EdlRate(std::span<const Stretch> stretches) {
  constexpr double kNtsc = 1000.0 / 1001;
  constexpr std::array kSlow{30.0, 30 * kNtsc, 25.0, 24.0, 24 * kNtsc};
  constexpr std::array kFast{60.0, 60 * kNtsc, 50.0, 48.0, 48 * kNtsc};
  const double fps = stretches.empty() ? 25 : stretches.front().file->fps;
  std::vector<double> rates(kSlow.begin(), kSlow.end());
  rates.insert(fps > kSlow.front() + kSameFps ? rates.begin() : rates.end(), kFast.begin(),
               kFast.end());
  for (const double rate : rates) {
    const double ratio = std::max(rate / fps, fps / rate);
    if (std::abs(ratio / std::round(ratio) - 1) < kSameFps / 30) return rate;
  }
  return std::ranges::min(rates, {}, [&](double rate) { return std::abs(rate - fps); });
}

const char* EdlMode(const Smpte& code) {
  return code.drops() ? "FCM: DROP FRAME\n" : "FCM: NON-DROP FRAME\n";
}

const char* EdlTracks(const IndexedFile& file) {
  if (file.sound_channels == 0) return "V";
  return file.sound_channels == 1 ? "B" : "AA/V";
}

// Whom it shows.
std::string TimelineName(std::span<const Stretch> stretches) {
  constexpr std::size_t kMostNames = 3;
  std::set<std::string> names;
  for (const Stretch& stretch : stretches) names.insert(Caption(stretch));
  return names.empty() || names.size() > kMostNames ? "facetally"
                                                    : fmt::to_string(fmt::join(names, ", "));
}

}  // namespace

std::string Otio(std::span<const Stretch> stretches) {
  Json pictures = Json::array();
  Json sounds = Json::array();
  for (const Stretch& stretch : stretches) {
    const IndexedFile& file = *stretch.file;
    const Json media{{"OTIO_SCHEMA", "ExternalReference.1"},
                     {"target_url", FileUrl(file.path)},
                     {"available_range", OtioRange(0, file.length_s, file)}};
    const Json range = OtioRange(stretch.start_s, stretch.end_s, file);
    pictures.push_back({{"OTIO_SCHEMA", "Clip.1"},
                        {"name", Caption(stretch)},
                        {"source_range", range},
                        {"media_reference", media}});
    sounds.push_back(file.sound_channels > 0
                         ? pictures.back()
                         : Json{{"OTIO_SCHEMA", "Gap.1"}, {"name", ""}, {"source_range", range}});
  }
  Json tracks = Json::array({OtioTrack("V1", "Video", pictures)});
  if (std::ranges::any_of(stretches, [](const auto& one) { return one.file->sound_channels > 0; }))
    tracks.push_back(OtioTrack("A1", "Audio", sounds));
  const Json stack{{"OTIO_SCHEMA", "Stack.1"}, {"name", "tracks"}, {"children", tracks}};
  return Line({{"OTIO_SCHEMA", "Timeline.1"},
               {"name", TimelineName(stretches)},
               {"tracks", stack}}) +
         '\n';
}

std::string Edl(std::span<const Stretch> stretches) {
  const Smpte record(EdlRate(stretches), stretches.empty() ? "" : stretches.front().file->timecode);
  std::string edl =
      fmt::format("TITLE: facetally at {:.5g} fps\n{}", record.fps(), EdlMode(record));
  bool dropping = record.drops();
  std::int64_t recorded = 0;
  int event = 0;
  for (const Stretch& stretch : stretches) {
    const IndexedFile& file = *stretch.file;
    const Smpte source(record.fps(), file.timecode);
    const FrameRange range(stretch.start_s, stretch.end_s, source.fps());
    const std::int64_t in =
        (source.FrameAt(file.timecode, file.fps) + range.first) % source.frames_in_day();
    const bool changes = std::exchange(dropping, source.drops()) != source.drops();
    edl += fmt::format("\n{}{:03}  AX       {:<5} C        {} {} {} {}\n",
                       changes ? EdlMode(source) : "", ++event, EdlTracks(file), source.LabelOf(in),
                       source.LabelOf(in + range.count), record.LabelOf(recorded),
                       record.LabelOf(recorded + range.count));
    recorded += range.count;
    // A path keeps its bytes, unless they would break the line.
    const bool plain = std::ranges::none_of(file.path, [](char c) { return g_ascii_iscntrl(c); });
    const std::string name = std::filesystem::path(file.path).filename();
    edl += fmt::format("* FROM CLIP NAME: {}\n* FROM CLIP: {}\n* COMMENT: {}\n",
                       plain ? name : Printable(name), plain ? file.path : FileUrl(file.path),
                       Printable(Caption(stretch)));
  }
  return edl;
}

std::vector<std::string> EdlCaveats(std::span<const Stretch> stretches) {
  std::vector<std::string> caveats;
  const double fps = EdlRate(stretches);
  if (std::ranges::any_of(stretches, [&](const Stretch& one) {
        return std::abs(one.file->fps - fps) > kSameFps;
      })) {
    caveats.push_back(
        fmt::format("an EDL has one standard rate, so all its times are at {:.5g} fps; "
                    "OpenTimelineIO keeps each file's own",
                    fps));
  }
  if (stretches.size() > kMostEvents) {
    caveats.push_back(
        fmt::format("the EDL has {} events, and many editors read only {}; export fewer at a "
                    "time, or use OpenTimelineIO",
                    stretches.size(), kMostEvents));
  }
  return caveats;
}

}  // namespace facetally
