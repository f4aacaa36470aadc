#include "eval/csv.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "media/input/source_name.h"
#include "util/error.h"

namespace facetally {
namespace {

constexpr std::uintmax_t kMaxBytes = 1U << 30U;
constexpr std::size_t kProbeLines = 20;

struct Record {
  int line = 0;
  std::vector<std::string> cells;  // Without the empty ones at the end.
};

std::string Trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t");
  return first == std::string::npos ? ""
                                    : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

// Takes one record off the front of `text`, by RFC 4180, and counts the lines that it passes.
Record TakeRecord(std::string_view& text, char separator, int& line) {
  Record record{line, {""}};
  for (bool quoted = false; !text.empty();) {
    const char c = text.front();
    text.remove_prefix(c == '\r' && text.starts_with("\r\n") ? 2 : 1);
    const bool line_end = c == '\n' || c == '\r';
    line += line_end ? 1 : 0;
    std::string& cell = record.cells.back();
    if (line_end && !quoted) break;
    if (c == '"' && quoted && text.starts_with('"')) {
      cell += c;
      text.remove_prefix(1);
    } else if (c == '"' && (quoted || Trimmed(cell).empty())) {
      quoted = !quoted;
    } else if (c == separator && !quoted) {
      record.cells.emplace_back();
    } else {
      cell += c;
    }
  }
  std::ranges::transform(record.cells, record.cells.begin(), Trimmed);
  while (!record.cells.empty() && record.cells.back().empty()) record.cells.pop_back();
  return record;
}

std::optional<float> NumberIn(std::string cell, char separator) {
  if (separator != ',') std::ranges::replace(cell, ',', '.');
  double value = 0;
  const char* end = cell.data() + cell.size();
  const auto parsed = std::from_chars(cell.data() + (cell.starts_with('+') ? 1 : 0), end, value);
  const bool good = parsed.ec == std::errc() && parsed.ptr == end && std::abs(value) < 1e30;
  return good ? std::optional(static_cast<float>(value)) : std::nullopt;
}

std::ptrdiff_t CountNumbers(const Record& record, char separator) {
  if (record.cells.empty()) return 0;
  return std::count_if(record.cells.begin() + 1, record.cells.end(), [&](const std::string& cell) {
    return NumberIn(cell, separator).has_value();
  });
}

// Commas come last, since they may be decimal.
char SeparatorOf(std::string_view text) {
  for (const char separator : {'\t', ';'}) {
    std::string_view rest = text;
    int line = 0;
    for (std::size_t i = 0; i < kProbeLines; ++i) {
      if (CountNumbers(TakeRecord(rest, separator, line), separator) > 0) return separator;
    }
  }
  return ',';
}

// A title or a header has no numbers, unless it numbers the columns, as pandas does.
bool IsHeading(const Record& record, char separator) {
  if (CountNumbers(record, separator) == 0) return true;
  const auto counts_from = [&](std::size_t first) {
    for (std::size_t i = 1; i < record.cells.size(); ++i) {
      if (record.cells[i] != std::to_string(first + i - 1)) return false;
    }
    return record.cells.size() > 3;
  };
  return counts_from(0) || counts_from(1);
}

CsvRow ToRow(const Record& record, char separator, const std::string& origin) {
  if (record.cells.front().empty())
    throw BadInput("{}:{}: the label is empty", origin, record.line);
  CsvRow row{record.line, record.cells.front(), {}};
  for (std::size_t i = 1; i < record.cells.size(); ++i) {
    const std::optional<float> value = NumberIn(record.cells[i], separator);
    if (!value) {
      throw BadInput("{}:{}: column {} is '{:.40}', not a number; write it as 1234.5", origin,
                     record.line, i + 1, record.cells[i]);
    }
    row.values.push_back(*value);
  }
  return row;
}

}  // namespace

std::vector<CsvRow> ParseCsv(std::string_view text, const std::string& origin) {
  if (text.find('\0') != std::string_view::npos) {
    throw BadInput("{} is not UTF-8 text; save it as \"CSV UTF-8\"", origin);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const char separator = SeparatorOf(text);
  std::vector<CsvRow> rows;
  for (int line = 1; !text.empty();) {
    const Record record = TakeRecord(text, separator, line);
    if (record.cells.empty() || (rows.empty() && IsHeading(record, separator))) continue;
    const CsvRow& row = rows.emplace_back(ToRow(record, separator, origin));
    if (row.values.size() != rows.front().values.size()) {
      throw BadInput("{}:{}: this row has {} numbers, but line {} has {}; every row needs the same",
                     origin, row.line, row.values.size(), rows.front().line,
                     rows.front().values.size());
    }
  }
  if (rows.empty()) throw BadInput("{} has no data; each row is a label, then numbers", origin);
  return rows;
}

std::vector<CsvRow> ReadCsv(const std::string& file) {
  const std::string path = file == "-" ? "/dev/stdin" : file;
  RequireReadableFile(path);
  if (std::filesystem::is_regular_file(path) && std::filesystem::file_size(path) > kMaxBytes) {
    throw BadInput("{} is over the limit of 1 GiB", file);
  }
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return ParseCsv(text.view(), file);
}

}  // namespace facetally
