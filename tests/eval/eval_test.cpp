#include <doctest/doctest.h>

#include <opencv2/core.hpp>

#include "eval/csv.h"
#include "eval/learner.h"
#include "eval/open_set.h"
#include "eval/splits.h"
#include "support/scratch.h"

namespace facetally {
namespace {

// Three classes of four sets of five images. An image's one feature is its set's number.
Dataset NumberedSets() {
  Dataset data{{"a", "b", "c"}, {}};
  for (int set = 0; set < 12; ++set)
    data.items.push_back({set / 4, elm::MatrixF::Constant(5, 1, static_cast<float>(set))});
  return data;
}

std::string CsvError(const std::string& text) {
  return test::ErrorOf([&] { ParseCsv(text, "a.csv"); });
}

}  // namespace

TEST_CASE("a CSV reads the same however it was saved") {
  for (const char* text :
       {"a b,1.5,-2\nc,3,4e1\n", "label,x,y\na b,1.5,-2\nc,3,40",
        "\uFEFFa b,1.5,-2\r\nc,3,40\r\n\r\n", "My data\n\nlabel;x;y\na b;1,5;-2\n;;\nc;3;+40\n",
        "\"a b\"\t\"1.5\"\t-2\rc\t3\t40\r", "label, x, y,\n a b , 1.5, -2,\nc, \"3\", 40,\n"}) {
    CAPTURE(text);
    const std::vector<CsvRow> rows = ParseCsv(text, "a.csv");
    REQUIRE(rows.size() == 2);
    CHECK(rows[0].label == "a b");
    CHECK(rows[0].values == std::vector{1.5F, -2.0F});
    CHECK(rows[1].values == std::vector{3.0F, 40.0F});
  }
  CHECK(ParseCsv("label,0,1,2\n\"x, \"\"y\"\"\",5,6,7\n", "a.csv").at(0).label == "x, \"y\"");
}

TEST_CASE("a bad CSV row is named") {
  CHECK(CsvError("h,x,y\na,1,2\n\nb,1\n")
            .starts_with("a.csv:4: this row has 1 numbers, but line 2 has 2"));
  CHECK(CsvError("a,1,2\nb,1,two\n").starts_with("a.csv:2: column 3 is 'two', not a number"));
  CHECK(CsvError("a,1,oops\nb,1,2\n").starts_with("a.csv:1: column 3"));
  CHECK(CsvError("a,1,2\nb,nan,2\n").starts_with("a.csv:2: column 2"));
  CHECK(CsvError("a,1,2\nb,,2\n").starts_with("a.csv:2: column 2"));
  CHECK(CsvError("label,x\n").starts_with("a.csv has no data"));
  CHECK(CsvError(std::string("a\0,\0"
                             "1\0",
                             6))
            .starts_with("a.csv is not UTF-8"));
}

TEST_CASE("a split has the asked size, and no item on both sides") {
  elm::Random random(1);
  const auto [train, test] = SplitAtRandom(NumberedSets(), 3, random);
  CHECK(train.items.size() == 9);
  REQUIRE(test.items.size() == 3);
  for (const Item& held_out : test.items) {
    for (const Item& item : train.items) CHECK(item.rows != held_out.rows);
  }
}

TEST_CASE("the robustness tests shrink sets, and add one image of each other class") {
  Dataset data = NumberedSets();
  elm::Random random(1);
  ShrinkSets(data, 2, random);
  AddForeignImages(data, random);
  for (const Item& item : data.items) {
    std::vector<int> from_class(3);
    for (const float set : item.rows.reshaped()) ++from_class[static_cast<int>(set) / 4];
    for (int label = 0; label < 3; ++label)
      CHECK(from_class[label] == (label == item.label ? 2 : 1));
  }
}

TEST_CASE("a set goes to its majority, and a tie to the higher score") {
  elm::MatrixF scores(3, 2);
  scores << 1, 0, 0, 9, 1, 0;
  CHECK(MajorityClass(scores) == 0);
  CHECK(MajorityClass(scores.topRows(2)) == 1);
}

TEST_CASE("open-set figures") {
  const Probe enrolled{{}, Person{1, "Ada"}};
  const Probe stranger;
  OpenSetResult result{"delm",
                       0.5,
                       {{&enrolled, Match{1, "Ada", 0.3F}, true},
                        {&enrolled, Match{1, "Ada", 0.55F}, false},
                        {&enrolled, Match{2, "Bo", 0.4F}, true},
                        {&enrolled, std::nullopt, false},
                        {&stranger, Match{1, "Ada", 0.45F}, true}}};
  result.trials.insert(result.trials.end(), 99, {&stranger, Match{1, "Ada", 0.6F}, false});
  CHECK(result.Rank1() == 50);
  CHECK(result.NamedRight() == 25);
  CHECK(result.NamedWrong() == 25);
  CHECK(result.StrangersNamed() == 1);
  CHECK(result.NamedAtFalseAccept(0.01) == 50);
  CHECK_FALSE(result.NamedAtFalseAccept(0.001));
}

}  // namespace facetally
