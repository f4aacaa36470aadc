#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace facetally {

struct CsvRow {
  int line = 0;
  std::string label;
  std::vector<float> values;
};

// Rows of a label and numbers, as spreadsheets and scripts save them: UTF-8, separated by commas,
// semicolons or tabs, with or without a header, quotes or empty rows. Decimal commas are read where
// commas do not separate. A ragged or non-numeric row throws with `origin`, the line and the cell.
std::vector<CsvRow> ParseCsv(std::string_view text, const std::string& origin);
std::vector<CsvRow> ReadCsv(const std::string& file);

}  // namespace facetally
