#include <fmt/format.h>

#include <cmath>

#include "bench/run.h"
#include "cli/context.h"
#include "util/json.h"

namespace facetally::cli {
namespace {

void PrintFigures(const Figures& figures, bool as_json) {
  Json json;
  for (const Figure& figure : figures) {
    const double value = figure.value.value_or(0);
    const bool whole = value == std::round(value);
    json[figure.key] = figure.value && whole ? Json(std::llround(value)) : OrNull(figure.value);
    const std::string text =
        fmt::format("{:.{}f}", value, whole || value >= 100 ? 0 : (value < 1 ? 3 : 2));
    if (!as_json) Print("{:>8}  {}", figure.value ? text : "-", figure.meaning);
  }
  if (as_json) PrintJson(json.dump());
}

}  // namespace

int Benchmark(const CommonArgs& common, const BenchArgs& args) {
  Context context(common);
  PrintFigures(RunBenchmark(context.workspace, args.options, context.monitor), args.json);
  return 0;
}

}  // namespace facetally::cli
