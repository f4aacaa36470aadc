#include "eval/report.h"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <memory>

#include "embedded/report_css.h"
#include "eval/charts.h"
#include "util/text.h"

namespace facetally {
namespace {

constexpr std::size_t kCasesShown = 8;

std::string Taken(char* glib_text) {
  return std::unique_ptr<char, decltype(&g_free)>(glib_text, g_free).get();
}

std::string Escaped(const std::string& text) {
  return Taken(g_markup_escape_text(Printable(text).c_str(), -1));
}

std::string Image(const std::string& jpeg, const std::string& description) {
  return fmt::format(
      R"(<img alt="{}" src="data:image/jpeg;base64,{}"> )", Escaped(description),
      Taken(g_base64_encode(reinterpret_cast<const guchar*>(jpeg.data()), jpeg.size())));
}

std::string Cell(const std::optional<double>& percent) {
  return percent ? fmt::format("<td>{:.2f}%</td>", *percent) : "<td>too few strangers</td>";
}

std::string Table(std::span<const OpenSetResult> results) {
  std::string html =
      R"(<div class="scroll"><table><tr><th>Method<th>Rank-1<th>Named right at 1% of strangers)"
      "<th>at 0.1%<th>Threshold<th>Named right<th>Named wrong<th>Strangers named";
  for (const OpenSetResult& r : results) {
    html += fmt::format("<tr><th>{}</th>{}{}{}<td>{:.3f}</td>{}{}{}", r.method, Cell(r.Rank1()),
                        Cell(r.NamedAtFalseAccept(0.01)), Cell(r.NamedAtFalseAccept(0.001)),
                        r.threshold, Cell(r.NamedRight()), Cell(r.NamedWrong()),
                        Cell(r.StrangersNamed()));
  }
  return html + "</table></div>";
}

// The probe beside the most similar enrolled crop of the person nearest to it.
std::string Case(const Trial& trial, const Match& nearest, const Gallery& gallery) {
  const Subject& subject = trial.probe->subject;
  const Sample& face = *std::ranges::max_element(subject.faces, {}, &Sample::quality);
  const std::vector<Sample> enrolled = gallery.Samples(nearest.person);
  const Sample& likest = *std::ranges::min_element(enrolled, {}, [&](const Sample& sample) {
    return CosineDistance(face.embedding, sample.embedding);
  });
  const std::string who = trial.probe->truth ? trial.probe->truth->name : "A stranger";
  return fmt::format(
      "<figure>{}{}<figcaption><bdi>{}</bdi>, {} <b><bdi>{}</bdi></b> at "
      "{:.3f}<br><small>{}</small></figcaption></figure>",
      Image(face.jpeg, who), Image(gallery.Crop(likest.id), nearest.name), Escaped(who),
      trial.named ? "named" : "not named; nearest is", Escaped(nearest.name), nearest.distance,
      Escaped(subject.file));
}

// `badness` is nothing for the trials that do not belong in the section.
template <typename Badness>
std::string Cases(const char* title, const OpenSetResult& result, const Gallery& gallery,
                  const Badness& badness) {
  std::vector<std::pair<float, const Trial*>> cases;
  for (const Trial& trial : result.trials) {
    if (!trial.nearest) continue;
    if (const std::optional<float> bad = badness(trial, trial.nearest->distance))
      cases.emplace_back(-*bad, &trial);
  }
  std::ranges::sort(cases);
  cases.resize(std::min(cases.size(), kCasesShown));
  std::string html = fmt::format(R"(<h2>{}</h2><div class="cases">)", title);
  for (const auto& [order, trial] : cases)
    html += Case(*trial, trial->nearest.value_or(Match()), gallery);
  return html + (cases.empty() ? "<p>None.</p></div>" : "</div>");
}

}  // namespace

std::string OpenSetReport(std::span<const OpenSetResult> results, const Gallery& gallery) {
  const OpenSetResult& first = results.front();
  const auto faceless =
      std::ranges::count_if(first.trials, [](const Trial& t) { return !t.nearest; });
  std::string html =
      fmt::format(R"(<!doctype html><html lang="en"><meta charset="utf-8">)"
                  R"(<meta name="viewport" content="width=device-width, initial-scale=1">)"
                  "<title>facetally open-set test</title><style>{}</style><h1>Open-set test</h1>"
                  "<p>{} enrolled, {} and {}; {} had no usable face. This page holds faces, so "
                  "share it with care.</p>",
                  embedded::kReportCss, Count(gallery.CountPeople(), "person", "people"),
                  Count(first.CountOf(false), "probe"), Count(first.CountOf(true), "stranger"),
                  Count(faceless, "file"));
  html += Table(results);
  html += fmt::format(R"(<div class="charts"><figure><h2>The trade-off</h2>{}</figure>)"
                      "<figure><h2>Distances under {}</h2>{}</figure></div>",
                      TradeOffChart(results), first.method, DistanceChart(first));
  html += Cases("Nearest to a wrong name", first, gallery, [](const Trial& trial, float distance) {
    return trial.right() ? std::nullopt : std::optional(-distance);
  });
  html += Cases("Enrolled, but not named", first, gallery, [](const Trial& trial, float distance) {
    return trial.stranger() || trial.named ? std::nullopt : std::optional(distance);
  });
  return html + "</html>";
}

}  // namespace facetally
