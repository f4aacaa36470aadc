#include "archive/export/subtitles.h"

#include <cmath>
#include <map>

#include "archive/export/tables.h"
#include "util/text.h"

namespace facetally {
namespace {

struct Cue {
  std::int64_t start_ms = 0;
  std::int64_t end_ms = 0;
  std::string text;
};

std::vector<Cue> CuesOf(std::span<const Stretch> stretches) {
  std::map<std::int64_t, std::map<std::string, int>> changes;
  for (const Stretch& stretch : stretches) {
    ++changes[std::llround(stretch.start_s * 1e3)][Caption(stretch)];
    --changes[std::llround(stretch.end_s * 1e3)][Caption(stretch)];
  }
  std::vector<Cue> cues;
  std::map<std::string, int> in_view;
  for (const auto& [time_ms, change] : changes) {
    if (!cues.empty()) cues.back().end_ms = time_ms;
    for (const auto& [name, step] : change) in_view[name] += step;
    std::string text;
    for (const auto& [name, count] : in_view) {
      if (count > 0) text += (text.empty() ? "" : ", ") + name;
    }
    if (cues.empty() || cues.back().text != text) cues.push_back({time_ms, time_ms, text});
  }
  std::erase_if(cues, [](const Cue& cue) { return cue.text.empty(); });
  return cues;
}

std::string CueTimes(const Cue& cue, char point) {
  const auto clock = [&](std::int64_t ms) {
    return fmt::format("{:02}:{:02}:{:02}{}{:03}", ms / 3'600'000, ms / 60'000 % 60, ms / 1000 % 60,
                       point, ms % 1000);
  };
  return clock(cue.start_ms) + " --> " + clock(cue.end_ms);
}

}  // namespace

std::string WebVtt(std::span<const Stretch> stretches) {
  std::string vtt = "WEBVTT\n";
  for (const Cue& cue : CuesOf(stretches)) {
    vtt +=
        fmt::format("\n{}\n{}\n", CueTimes(cue, '.'),
                    Replaced(Replaced(Replaced(cue.text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;"));
  }
  return vtt;
}

std::string Srt(std::span<const Stretch> stretches) {
  std::string srt;
  int number = 0;
  for (Cue& cue : CuesOf(stretches)) {
    // SRT has no escapes. An invisible word joiner keeps players from seeing a tag or a time.
    for (const std::string mark : {"<", "{", "\\", "--"})
      cue.text = Replaced(cue.text, mark, mark + "\u2060");
    srt += fmt::format("{}\n{}\n{}\n\n", ++number, CueTimes(cue, ','), cue.text);
  }
  return srt;
}

}  // namespace facetally
