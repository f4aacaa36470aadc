#include "render/json_lines.h"
#include "server/routes/json.h"

namespace facetally::api {
namespace {

// Proxies and players give up on a connection that stays silent.
constexpr double kHeartbeatS = 5;
constexpr double kPauseS = 0.4;

Json ZonesJson(const std::vector<Zone>& zones) {
  Json list = Json::array();
  for (const Zone& zone : zones) {
    Json& points = list.emplace_back(Json::array());
    for (const cv::Point2f& point : zone)
      points.push_back({Rounded(point.x, 1e4), Rounded(point.y, 1e4)});
  }
  return list;
}

Reply ListSources(Service& service, const Request& /*request*/) {
  Json list = Json::array();
  for (const auto& [index, view] : service.sources.All()) {
    const LiveView& source = *view;
    const SourceStatus status = source.status();
    list.push_back({{"index", index},
                    {"source", source.name()},
                    {"state", status.state},
                    {"trouble", status.trouble.empty() ? Json() : Json(status.trouble)},
                    {"standby", status.standby},
                    {"fps", Rounded(status.fps, 10)},
                    {"frames", status.frames},
                    {"dropped", status.dropped},
                    {"width", status.size.width},
                    {"height", status.size.height},
                    {"named", !source.config().name.empty()},
                    {"ignore", ZonesJson(source.config().pipeline.ignored)},
                    {"faces", FacesJson(status.faces, status.size)}});
  }
  return JsonReply(list);
}

PictureSize PictureSizeIn(const Request& request) {
  return NumberIn(request, "small").value_or(0) != 0 ? PictureSize::kSmall : PictureSize::kFull;
}

Reply GetFrame(Service& service, const Request& request) {
  std::int64_t seen = -1;
  return JpegReply(*SourceOf(service, request)->pictures().Watch(seen, PictureSizeIn(request)));
}

// One client of a source's MJPEG.
class Viewer {
 public:
  Viewer(const LiveViews& sources, std::size_t index, PictureSize size)
      : sources_(sources), index_(index), size_(size) {}
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer() { Show(nullptr); }

  // A browser shows a picture only when the next begins, so the last before a pause is sent twice.
  std::optional<std::string> Next() {
    const char* opening = source_ ? "" : "--frame\r\n";
    Show(sources_.At(index_));  // A camera that was changed has a new view.
    if (!source_) return std::nullopt;
    const bool repeat = quiet_.seconds() > (repeated_ ? kHeartbeatS : kPauseS);
    if (repeat) seen_ = -1;
    const std::shared_ptr<const std::string> jpeg = source_->pictures().Watch(seen_, size_);
    if (!jpeg) return "";
    repeated_ = repeat;
    quiet_ = {};
    return fmt::format("{}Content-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n{}\r\n--frame\r\n",
                       opening, jpeg->size(), *jpeg);
  }

 private:
  void Show(std::shared_ptr<LiveView> source) {
    if (source == source_) return;
    if (source) ++source->viewers();
    if (source_) --source_->viewers();
    source_ = std::move(source);
    seen_ = -1;
  }

  const LiveViews& sources_;
  const std::size_t index_;
  const PictureSize size_;
  std::shared_ptr<LiveView> source_;
  std::int64_t seen_ = -1;
  bool repeated_ = false;
  Stopwatch quiet_;
};

Reply GetStream(Service& service, const Request& request) {
  SourceOf(service, request);
  return {.type = "multipart/x-mixed-replace; boundary=frame",
          .stream = [viewer = std::make_shared<Viewer>(service.sources, request.ids.front(),
                                                       PictureSizeIn(request))] {
            return viewer->Next();
          }};
}

Reply GetEvents(Service& service, const Request& /*request*/) {
  return EventStream(service.sources.events());
}

Reply GetTrackFace(Service& service, const Request& request) {
  return JpegReply(TrackOf(service, request).BestCrop());
}

}  // namespace

Reply EventStream(const EventFeed& feed) {
  struct Listener {
    std::int64_t heard = 0;
    std::optional<Stopwatch> since_heartbeat;
  };
  const auto listener = std::make_shared<Listener>(Listener{feed.count(), std::nullopt});
  return {.type = "text/event-stream", .stream = [&feed, listener]() -> std::optional<std::string> {
            if (listener->since_heartbeat && listener->since_heartbeat->seconds() < kHeartbeatS) {
              const auto events = feed.Listen(listener->heard);
              if (!events) return std::nullopt;
              std::string text;
              for (const std::string& event : *events) text += "data: " + event + "\n\n";
              return text;
            }
            listener->since_heartbeat = Stopwatch();
            return ":\n\n";
          }};
}
}  // namespace facetally::api

std::vector<facetally::Route> facetally::LiveRoutes() {
  return {{"GET", "/api/events", api::GetEvents},
          {"GET", "/api/sources", api::ListSources},
          {"GET", "/api/sources/{index}/frame", api::GetFrame},
          {"GET", "/api/sources/{index}/stream", api::GetStream},
          {"GET", "/api/sources/{index}/tracks/{track}/face", api::GetTrackFace}};
}
