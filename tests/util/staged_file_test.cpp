#include "util/staged_file.h"

#include <doctest/doctest.h>

#include "support/scratch.h"
#include "util/output_file.h"

namespace facetally {

TEST_CASE("an output replaces the earlier file only when it is committed") {
  const test::Scratch scratch;
  const std::string file = scratch.Write("a", "earlier");
  OutputFile(file, {}).Write("abandoned");
  CHECK(scratch.Read("a") == "earlier");
  OutputFile output(file, {});
  output.Write("later");
  CHECK(scratch.Read("a") == "earlier");
  output.Commit();
  CHECK(scratch.Read("a") == "later");
}

TEST_CASE("a new temporary folder sweeps away those of dead processes, and no others") {
  namespace fs = std::filesystem;
  const test::Scratch scratch;
  const TempFolder in_use(scratch / "");
  for (const char* name : {".facetally-killed", ".facetally-notes"}) {
    fs::create_directory(scratch / name);
    scratch.Write(std::string(name) + "/part.mp4", "x");
  }
  const TempFolder next(scratch / ".");
  CHECK_FALSE(fs::exists(scratch / ".facetally-killed"));
  CHECK(fs::exists(scratch / ".facetally-notes/part.mp4"));
  CHECK(fs::exists(in_use.path()));
}

}  // namespace facetally
