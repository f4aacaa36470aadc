#include "demo/samples.h"

#include <glib.h>

#include <array>
#include <string>

#include "embedded/fetch_samples_py.h"
#include "util/error.h"
#include "util/installation.h"
#include "util/user_dirs.h"

namespace facetally {

SampleClips::SampleClips()
    : actor(CacheDir() / "samples/actor.mp4"),
      presenter(CacheDir() / "samples/presenter.mp4"),
      passenger(CacheDir() / "samples/passenger.mp4") {}

bool SampleClips::present() const {
  return exists(actor) && exists(presenter) && exists(passenger);
}

void SampleClips::Fetch() const {
  const std::string folder = actor.parent_path();
  const std::string python = PythonProgram();
  // -I keeps files in the current folder from standing in for Python's own modules.
  std::array<const char*, 6> command{python.c_str(), "-I",   "-c", embedded::kFetchSamplesPy,
                                     folder.c_str(), nullptr};
  g_autofree char* errors = nullptr;
  const bool ran =
      g_spawn_sync(nullptr, const_cast<char**>(command.data()), nullptr, G_SPAWN_SEARCH_PATH,
                   nullptr, nullptr, nullptr, &errors, nullptr, nullptr) != 0;
  if (!ran) throw BadInput("the sample clips are downloaded with pip; install python3 and pip");
  if (present()) return;
  const std::string text = g_strchomp(errors);
  throw BadInput("cannot get the sample clips: {}", text.substr(text.rfind('\n') + 1));
}

}  // namespace facetally
