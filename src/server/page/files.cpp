#include "server/page/files.h"

#include <array>

#include "embedded/app_js.h"
#include "embedded/enroll_js.h"
#include "embedded/groups_js.h"
#include "embedded/icon_svg.h"
#include "embedded/index_html.h"
#include "embedded/live_js.h"
#include "embedded/moments_js.h"
#include "embedded/people_js.h"
#include "embedded/presence_js.h"
#include "embedded/sightings_js.h"
#include "embedded/style_css.h"
#include "embedded/ui_js.h"
#include "embedded/zones_js.h"

namespace facetally {
namespace {

struct File {
  const char* path;
  const char* type;
  const char* text;
};

constexpr const char* kScript = "text/javascript; charset=utf-8";
constexpr auto kFiles = std::to_array<File>({
    {"/", "text/html; charset=utf-8", embedded::kIndexHtml},
    {"/style.css", "text/css; charset=utf-8", embedded::kStyleCss},
    {"/icon.svg", "image/svg+xml", embedded::kIconSvg},
    {"/app.js", kScript, embedded::kAppJs},
    {"/ui.js", kScript, embedded::kUiJs},
    {"/live.js", kScript, embedded::kLiveJs},
    {"/sightings.js", kScript, embedded::kSightingsJs},
    {"/groups.js", kScript, embedded::kGroupsJs},
    {"/moments.js", kScript, embedded::kMomentsJs},
    {"/presence.js", kScript, embedded::kPresenceJs},
    {"/zones.js", kScript, embedded::kZonesJs},
    {"/people.js", kScript, embedded::kPeopleJs},
    {"/enroll.js", kScript, embedded::kEnrollJs},
});

}  // namespace

std::optional<http::Reply> PageFile(const std::string& path) {
  for (const File& file : kFiles) {
    if (path == file.path) return http::Reply{200, file.type, file.text};
  }
  return std::nullopt;
}

}  // namespace facetally
