#include "inference/hub.h"

#include <cstdlib>

#include "inference/download.h"
#include "util/text.h"

namespace facetally {
namespace {

// Without the space or the line end that a file of settings may leave round it.
std::string Variable(const char* name) {
  const char* given = std::getenv(name);
  std::string value = given != nullptr ? given : "";
  std::erase_if(value, [](unsigned char c) { return c <= ' '; });
  return value;
}

bool IsOffline() {
  const std::string value = Lower(Variable("HF_HUB_OFFLINE"));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

std::string Endpoint() {
  std::string endpoint = Variable("HF_ENDPOINT");
  while (endpoint.ends_with('/')) endpoint.pop_back();
  return endpoint.empty() ? "https://huggingface.co" : endpoint;
}

}  // namespace

void FetchFromHub(const PackPart& part, const std::filesystem::path& target,
                  const Progress& progress) {
  const auto failed = [&](std::string_view why) {
    return MakeError(ErrorKind::kHubUnreachable, "cannot download {} from the hub ({})", part.file,
                     why);
  };
  if (IsOffline()) throw failed("HF_HUB_OFFLINE is set");
  std::string revision = part.revision;
  DownloadOptions options{Variable("HF_TOKEN")};
  while (true) {
    try {
      const std::string url = fmt::format("{}/{}/resolve/{}/{}", Endpoint(), part.hub, revision,
                                          part.hub_path.empty() ? part.file : part.hub_path);
      return Download(url, part.sha256, target, progress, options);
    } catch (const DownloadFailure& failure) {
      if (failure.status() == 404 && revision != "main") {
        revision = "main";  // A mirror may keep no history. The hash still has to match.
      } else if (failure.status() == 401 && !options.token.empty()) {
        options.token.clear();  // The files are public, but the hub refuses a stale token.
      } else {
        throw failed(failure.what());
      }
    }
  }
}

}  // namespace facetally
