#pragma once

#include <string>
#include <vector>

#include "util/json.h"

namespace facetally {

// Those members of each object as a table that a spreadsheet opens. The byte order mark tells Excel
// that it is UTF-8. Text is quoted, and gets an apostrophe in front where it would be a formula.
// A `file` keeps its bytes, so that it can be opened.
inline std::string CsvTable(const std::vector<std::string>& columns, const Json& objects) {
  std::string csv = fmt::format("\xEF\xBB\xBF{}\r\n", fmt::join(columns, ","));
  for (const Json& object : objects) {
    for (const std::string& column : columns) {
      const Json value = object.value(column, Json());
      if (value.is_string()) {
        const auto& bytes = value.get_ref<const std::string&>();
        const std::string text =
            column == "file" && bytes.starts_with('/') ? bytes : Printable(bytes);
        csv += fmt::format("\"{}{}\"", text.find_first_of("=+-@") == 0 ? "'" : "",
                           Replaced(text, "\"", "\"\""));
      } else if (!value.is_null()) {
        csv += value.dump();
      }
      csv += &column == &columns.back() ? "\r\n" : ",";
    }
  }
  return csv;
}

}  // namespace facetally
