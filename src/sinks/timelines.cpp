#include "sinks/timelines.h"

#include <glib.h>

#include <filesystem>

#include "sinks/archive_text.h"
#include "sinks/json.h"

namespace facetally {
namespace {

struct FrameRange {
  FrameRange(double start_s, double end_s, double fps)
      : first(std::llround(start_s * fps)),
        count(std::max<std::int64_t>(1, std::llround(end_s * fps) - first)) {}

  std::int64_t first;
  std::int64_t count;
};

Json OtioRange(double start_s, double end_s, double fps) {
  const auto time = [&](std::int64_t frames) {
    return Json{
        {"OTIO_SCHEMA", "RationalTime.1"}, {"rate", fps}, {"value", static_cast<double>(frames)}};
  };
  const FrameRange range(start_s, end_s, fps);
  return {{"OTIO_SCHEMA", "TimeRange.1"},
          {"start_time", time(range.first)},
          {"duration", time(range.count)}};
}

std::string FileUrl(const std::string& path) {
  const std::unique_ptr<char, decltype(&g_free)> url(
      g_filename_to_uri(path.c_str(), nullptr, nullptr), g_free);
  return url.get();
}

}  // namespace

std::string Otio(std::span<const Stretch> stretches) {
  Json clips = Json::array();
  for (const Stretch& stretch : stretches) {
    const IndexedFile& file = *stretch.file;
    const Json media{{"OTIO_SCHEMA", "ExternalReference.1"},
                     {"target_url", FileUrl(file.path)},
                     {"available_range", OtioRange(0, file.length_s, file.fps)}};
    clips.push_back({{"OTIO_SCHEMA", "Clip.1"},
                     {"name", Caption(stretch)},
                     {"source_range", OtioRange(stretch.start_s, stretch.end_s, file.fps)},
                     {"media_reference", media}});
  }
  const Json track{
      {"OTIO_SCHEMA", "Track.1"}, {"name", "V1"}, {"kind", "Video"}, {"children", clips}};
  const Json stack{
      {"OTIO_SCHEMA", "Stack.1"}, {"name", "tracks"}, {"children", Json::array({track})}};
  return Line({{"OTIO_SCHEMA", "Timeline.1"}, {"name", "facetally"}, {"tracks", stack}}) + '\n';
}

std::string Edl(std::span<const Stretch> stretches) {
  const double fps = stretches.empty() ? 25 : stretches.front().file->fps;
  const auto timecode = [whole =
                             std::max<std::int64_t>(1, std::llround(fps))](std::int64_t frames) {
    const std::int64_t seconds = frames / whole;
    return fmt::format("{:02}:{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60,
                       frames % whole);
  };
  std::string edl = fmt::format("TITLE: facetally at {:.5g} fps\nFCM: NON-DROP FRAME\n", fps);
  std::int64_t recorded = 0;
  int event = 0;
  for (const Stretch& stretch : stretches) {
    const FrameRange range(stretch.start_s, stretch.end_s, fps);
    edl += fmt::format("\n{:03}  AX       AA/V  C        {} {} {} {}\n", ++event,
                       timecode(range.first), timecode(range.first + range.count),
                       timecode(recorded), timecode(recorded + range.count));
    recorded += range.count;
    const std::string path = Printable(stretch.file->path);
    edl += fmt::format("* FROM CLIP NAME: {}\n* FROM CLIP: {}\n* COMMENT: {}\n",
                       std::filesystem::path(path).filename().string(), path,
                       Printable(Caption(stretch)));
  }
  return edl;
}

}  // namespace facetally
