#include "redact/plan_file.h"

#include <charconv>
#include <fstream>
#include <set>

#include "core/limits.h"
#include "media/input/source_name.h"
#include "redact/paint.h"
#include "util/error.h"
#include "util/json.h"

namespace facetally {
namespace {

using Parsed = nlohmann::json;

constexpr int kPlanFormat = 1;
constexpr int kPlanDepth = 6;
constexpr double kLargestBox = 4;  // Times the picture's longer side.

std::string Lines(const std::vector<std::string>& items, std::string_view indent) {
  if (items.empty()) return "[]";
  return fmt::format("[\n{0}  {1}\n{0}]", indent, fmt::join(items, fmt::format(",\n{}  ", indent)));
}

std::string TrackText(const PlanTrack& track, bool photo) {
  std::vector<std::string> boxes;
  for (const auto& [time_s, box] : std::span(track.boxes).first(photo ? 1 : track.boxes.size())) {
    boxes.push_back(fmt::format(R"({{"time": {}, "box": [{}, {}, {}, {}]}})", Seconds(time_s),
                                cvRound(box.x), cvRound(box.y), cvCeil(box.width),
                                cvCeil(box.height)));
  }
  return fmt::format(R"({{"id": {}, "name": {}, "covered": {}, {}"boxes": {}}})", track.id,
                     Line(OrNull(track.name)), track.covered,
                     track.doubtful ? R"("doubtful": true, )" : "", Lines(boxes, "    "));
}

// The parser would take the last of two equal keys, and nest without end.
void RequirePlainJson(const std::string& text) {
  using Event = Parsed::parse_event_t;
  std::array<std::set<std::string>, kPlanDepth + 2> keys;
  const auto check = [&](int depth, Event event, const Parsed& value) {
    if (depth > kPlanDepth) throw BadInput("it is nested deeper than a plan is");
    if (event == Event::object_start) keys.at(depth + 1).clear();
    if (event == Event::key && !keys.at(depth).insert(value.get<std::string>()).second)
      throw BadInput("{} is given twice in one place; keep one", value.dump());
    // Keeping nothing keeps it quick.
    return event == Event::object_start || event == Event::array_start || event == Event::key;
  };
  [[maybe_unused]] const Parsed nothing =
      Parsed::parse(text, check, true, /*ignore_comments=*/true);
}

// A value, and the way to it.
class Field {
 public:
  Field(const Parsed& value, std::string path) : value_(value), path_(std::move(path)) {}

  void Require(bool holds, std::string_view rule) const {
    if (!holds) throw BadInput("{} must {}", path_.empty() ? "the plan" : path_, rule);
  }

  void RequireKeys(std::initializer_list<std::string_view> allowed) const {
    Require(value_.is_object(),
            fmt::format("be an object in braces, with the keys {}", fmt::join(allowed, ", ")));
    for (const auto& [key, value] : value_.items()) {
      Require(std::ranges::count(allowed, key) > 0,
              fmt::format("have no key {}; its keys are {}", OneLine(Line(key)),
                          fmt::join(allowed, ", ")));
    }
  }

  // A key that is missing has null.
  Field operator[](const std::string& key) const {
    static const Parsed kNull;
    return {value_.contains(key) ? value_[key] : kNull, path_.empty() ? key : path_ + "." + key};
  }

  bool given() const { return !value_.is_null(); }

  std::vector<Field> Items() const {
    Require(value_.is_array() || !given(), "be a list in square brackets");
    std::vector<Field> items;
    for (const Parsed& item : value_)
      items.emplace_back(item, fmt::format("{}[{}]", path_, items.size()));
    return items;
  }

  bool Flag(bool otherwise) const {
    Require(value_.is_boolean() || !given(), "be true or false, without quotes");
    return given() ? value_.get<bool>() : otherwise;
  }

  std::string Text() const {
    Require(value_.is_string(), "be text in quotes");
    return value_.get<std::string>();
  }

  double Number() const {
    Require(value_.is_number() && std::abs(value_.get<double>()) < 1e9,
            "be a number, without quotes");
    return value_.get<double>();
  }

  // In seconds, or as Timecode writes it.
  double Time() const {
    const char* rule = R"(be a time from 0 on: seconds, such as 62.5, or text such as "1:02.5")";
    if (!value_.is_string()) {
      Require(value_.is_number() && Number() >= 0, rule);
      return Number();
    }
    const std::string text = Text();
    Require(FitsPattern(R"(^\d{1,4}(:[0-5]\d){1,2}(\.\d+)?\z)", text), rule);
    double time_s = 0;
    for (const char* at = text.data(); at < text.data() + text.size(); ++at) {
      double part = 0;
      at = std::from_chars(at, text.data() + text.size(), part).ptr;
      time_s = 60 * time_s + part;
    }
    return time_s;
  }

 private:
  const Parsed& value_;
  std::string path_;
};

std::vector<std::string> TextsIn(const Field& list) {
  std::vector<std::string> texts;
  std::ranges::transform(list.Items(), std::back_inserter(texts), &Field::Text);
  return texts;
}

cv::Rect2f BoxIn(const Field& field, cv::Size picture) {
  const std::vector<Field> numbers = field.Items();
  field.Require(numbers.size() == 4, "be [left, top, width, height], in pixels");
  const cv::Rect2d box(numbers[0].Number(), numbers[1].Number(), numbers[2].Number(),
                       numbers[3].Number());
  const double most = kLargestBox * std::max(picture.width, picture.height);
  field.Require(box.width > 1 && box.height > 1,
                "have a width and a height of over 1, in pixels and not in shares");
  field.Require(std::max({box.width, box.height, std::abs(box.x), std::abs(box.y)}) <= most,
                fmt::format("be near the picture, which is {}x{}", picture.width, picture.height));
  return box;
}

PlanTrack TrackIn(const Field& field, const Plan::File& file) {
  field.RequireKeys({"id", "name", "covered", "doubtful", "boxes"});
  PlanTrack track{field["id"].given() ? std::llround(field["id"].Number()) : 0,
                  field["name"].given() ? std::optional(field["name"].Text()) : std::nullopt,
                  field["covered"].Flag(true), field["doubtful"].Flag(false)};
  const bool photo = file.length_s == 0;
  const Field boxes = field["boxes"];
  for (const Field& key : boxes.Items()) {
    key.RequireKeys({"time", "box"});
    const double time_s = photo ? 0 : key["time"].Time();
    key["time"].Require(track.boxes.empty() || time_s >= track.boxes.back().time_s,
                        "not be earlier than the one before");
    track.boxes.push_back({time_s, BoxIn(key["box"], file.size)});
  }
  boxes.Require(photo ? track.boxes.size() == 1 : track.boxes.size() >= 2,
                photo ? "have one box, since this is a photo; give each face a track"
                      : "have two boxes at least, for when it begins and when it ends");
  boxes.Require(
      track.boxes.front().time_s <= file.length_s && track.boxes.back().time_s <= file.length_s + 1,
      fmt::format("begin and end before the clip ends, at {} seconds", Seconds(file.length_s)));
  const auto in_view = [&](const KeyBox& key) {
    return !(key.box & cv::Rect2f({}, cv::Size2f(file.size))).empty();
  };
  boxes.Require(
      std::ranges::any_of(track.boxes, in_view),
      fmt::format("reach into the picture, which is {}x{}", file.size.width, file.size.height));
  return track;
}

Plan PlanIn(const Field& root) {
  const Field format = root["facetally_plan"];
  if (!format.given())
    throw BadInput("this is not a plan that `redact` wrote; give a new name to have one written");
  format.Require(format.Number() == kPlanFormat, "be 1; a later facetally may have written it");
  root.RequireKeys({"facetally_plan", "file", "keep", "hide", "style", "review", "tracks"});
  const Field file = root["file"];
  file.RequireKeys({"name", "fingerprint", "width", "height", "seconds"});
  Plan plan{{file["name"].Text(),
             file["fingerprint"].Text(),
             {cvRound(file["width"].Number()), cvRound(file["height"].Number())},
             file["seconds"].Time()},
            TextsIn(root["keep"]),
            TextsIn(root["hide"])};
  if (root["style"].given()) plan.style = StyleNamed(root["style"].Text());
  for (const Field& moment : root["review"].Items()) {
    moment.RequireKeys({"start", "end", "track", "reason"});
    plan.review.push_back({moment["start"].Time(), moment["end"].Time(),
                           std::llround(moment["track"].Number()), moment["reason"].Text()});
  }
  root["tracks"].Require(root["tracks"].given(), "be there");
  for (const Field& track : root["tracks"].Items())
    plan.tracks.push_back(TrackIn(track, plan.file));
  return plan;
}

}  // namespace

std::string PlanText(const Plan& plan) {
  std::vector<std::string> review;
  review.reserve(plan.review.size());
  for (const ReviewMoment& moment : plan.review) {
    review.push_back(fmt::format(R"({{"start": {}, "end": {}, "track": {}, "reason": {}}})",
                                 Seconds(moment.start_s), Seconds(moment.end_s), moment.track,
                                 Line(moment.reason)));
  }
  std::vector<std::string> tracks;
  tracks.reserve(plan.tracks.size());
  for (const PlanTrack& track : plan.tracks)
    tracks.push_back(TrackText(track, plan.file.length_s == 0));
  const Json file{{"name", Printable(plan.file.name)},
                  {"fingerprint", plan.file.fingerprint},
                  {"width", plan.file.size.width},
                  {"height", plan.file.size.height},
                  {"seconds", Seconds(plan.file.length_s)}};
  return fmt::format(R"({{
  "facetally_plan": {},
  "file": {},
  "keep": {},
  "hide": {},
  "style": "{}",
  "review": {},
  "tracks": {}
}}
)",
                     kPlanFormat, Line(file), Line(Json(plan.keep)), Line(Json(plan.hide)),
                     kStyleNames.at(static_cast<std::size_t>(plan.style)), Lines(review, "  "),
                     Lines(tracks, "  "));
}

Plan ReadPlan(const std::string& file) {
  RequireReadableFile(file);
  std::error_code irregular;
  const std::uintmax_t size = std::filesystem::file_size(file, irregular);
  if (irregular || size > kMaxPlanBytes)
    throw BadInput("the plan {} must be a file of at most {} MB", file, kMaxPlanBytes / 1'000'000);
  std::string text(size, '\0');
  std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text));
  try {
    RequirePlainJson(text);
    return PlanIn({Parsed::parse(text, nullptr, true, /*ignore_comments=*/true), ""});
  } catch (const Error& error) {
    throw BadInput("{}: {}", file, error.what());
  } catch (const Parsed::exception& error) {
    const auto* syntax = dynamic_cast<const Parsed::parse_error*>(&error);
    const std::string_view read =
        std::string_view(text).substr(0, syntax != nullptr ? syntax->byte : text.size());
    throw BadInput(
        "{} is not valid JSON at line {}; look there and just before for a comma that is missing "
        "or extra, "
        "curly quotes or a misspelt true or false, and save it as UTF-8",
        file, 1 + std::ranges::count(read, '\n'));
  }
}

}  // namespace facetally
