#include "eval/charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace facetally {
namespace {

constexpr double kLeft = 56;
constexpr double kTop = 30;
constexpr double kWidth = 400;
constexpr double kHeight = 240;

// Positions are 0 to 1 across and up the plot.
class Chart {
 public:
  Chart(const char* title, const char* x_label, const char* y_label) {
    svg_ = fmt::format(R"(<svg viewBox="0 0 480 320" role="img" aria-label="{}">)", title);
    Text(kLeft + kWidth / 2, kTop + kHeight + 40, "middle", x_label);
    svg_ += fmt::format(
        R"svg(<text transform="rotate(-90)" x="{}" y="14" text-anchor="middle">{}</text>)svg",
        -kTop - kHeight / 2, y_label);
  }

  void TickX(double x, const std::string& label) {
    Line("grid", {{x, 0}, {x, 1}});
    Text(X(x), kTop + kHeight + 18, "middle", label);
  }

  void TickY(double y, const std::string& label) {
    Line("grid", {{0, y}, {1, y}});
    Text(kLeft - 6, Y(y) + 4, "end", label);
  }

  void Line(const std::string& style, const std::vector<std::array<double, 2>>& points) {
    svg_ += fmt::format(R"(<polyline class="{}" points=")", style);
    for (const auto& [x, y] : points) svg_ += fmt::format("{:.1f},{:.1f} ", X(x), Y(y));
    svg_ += R"("/>)";
  }

  void Legend(int place, const std::string& style, const std::string& label) {
    const double x = 0.34 * place;
    Line(style, {{x, 1.07}, {x + 0.05, 1.07}});
    Text(X(x + 0.07), Y(1.07) + 4, "start", label);
  }

  std::string Finish() const { return svg_ + "</svg>"; }

 private:
  static double X(double x) { return kLeft + x * kWidth; }
  static double Y(double y) { return kTop + (1 - y) * kHeight; }

  void Text(double x, double y, const char* anchor, const std::string& text) {
    svg_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                        text);
  }

  std::string svg_;
};

std::vector<double> Histogram(const OpenSetResult& result, bool strangers, double range, int bins) {
  std::vector<double> shares(bins);
  for (const Trial& trial : result.trials) {
    if (trial.stranger() != strangers || !trial.nearest) continue;
    const int bin =
        std::clamp(static_cast<int>(trial.nearest->distance / range * bins), 0, bins - 1);
    shares[bin] += 100 / static_cast<double>(result.CountOf(strangers));
  }
  return shares;
}

}  // namespace

std::string TradeOffChart(std::span<const OpenSetResult> results) {
  constexpr int kSteps = 150;
  const int decades =
      std::max(1, static_cast<int>(std::ceil(std::log10(results.front().CountOf(true)))));
  std::vector<std::vector<std::array<double, 2>>> curves;
  double floor = 95;
  for (const OpenSetResult& result : results) {
    auto& curve = curves.emplace_back();
    for (int step = 0; step <= kSteps; ++step) {
      const double x = 1.0 * step / kSteps;
      if (const auto named = result.NamedAtFalseAccept(std::pow(10.0, decades * (x - 1)))) {
        curve.push_back({x, *named});
        floor = std::min(floor, 5 * std::floor(*named / 5));
      }
    }
  }
  Chart chart("Probes named right against strangers named", "strangers named",
              "probes named right");
  for (int i = 0; i <= decades; ++i)
    chart.TickX(1.0 * i / decades, fmt::format("{:g}%", std::pow(10.0, i - decades + 2)));
  for (int i = 0; i <= 5; ++i)
    chart.TickY(i / 5.0, fmt::format("{:g}%", floor + (100 - floor) * i / 5));
  for (int i = 0; i < std::ssize(results); ++i) {
    for (auto& [x, y] : curves[i]) y = (y - floor) / (100 - floor);
    chart.Line(fmt::format("series{}", i), curves[i]);
    chart.Legend(i, fmt::format("series{}", i), results[i].method);
  }
  return chart.Finish();
}

std::string DistanceChart(const OpenSetResult& result) {
  constexpr int kBins = 50;
  const double range = result.threshold <= 0.25 ? 0.5 : std::ceil(result.threshold + 0.01);
  const std::array shares{Histogram(result, false, range, kBins),
                          Histogram(result, true, range, kBins)};
  const double top =
      5 * std::ceil(std::max({1.0, std::ranges::max(shares[0]), std::ranges::max(shares[1])}) / 5);
  Chart chart("Distances of probes and strangers", "distance to the nearest person",
              "share of the group");
  for (int i = 0; i <= 5; ++i) {
    chart.TickX(i / 5.0, fmt::format("{:g}", range * i / 5));
    chart.TickY(i / 5.0, fmt::format("{:g}%", top * i / 5));
  }
  for (int group = 0; group < 2; ++group) {
    std::vector<std::array<double, 2>> outline{{0, 0}};
    for (int bin = 0; bin < kBins; ++bin) {
      const double y = shares[group][bin] / top;
      outline.insert(outline.end(), {{1.0 * bin / kBins, y}, {(bin + 1.0) / kBins, y}});
    }
    outline.push_back({1, 0});
    chart.Line(fmt::format("area{}", group), outline);
    chart.Legend(group, fmt::format("area{}", group), group == 0 ? "enrolled people" : "strangers");
  }
  chart.Line("threshold", {{result.threshold / range, 0}, {result.threshold / range, 1}});
  chart.Legend(2, "threshold", fmt::format("threshold {:.3f}", result.threshold));
  return chart.Finish();
}

}  // namespace facetally
