#include "store/postgres/postgres.h"

#include <endian.h>
#include <libpq-fe.h>

#include <algorithm>
#include <bit>
#include <map>

namespace facetally::postgres {
namespace {

constexpr Oid kBytea = 17;
constexpr Oid kInt8 = 20;
constexpr Oid kFloat8 = 701;

std::string BigEndian(std::uint64_t bits) {
  const auto bytes = std::bit_cast<std::array<char, sizeof bits>>(htobe64(bits));
  return {bytes.begin(), bytes.end()};
}

class Cursor : public sql::Cursor {
 public:
  // PostgreSQL writes $N for ?, and allows no value that the statement does not use.
  Cursor(Link& link, std::string_view sql) : link_(link) {
    int highest = 0;
    for (std::size_t mark = 0; (mark = sql.find('?')) != std::string_view::npos;) {
      const std::size_t end = std::min(sql.find_first_not_of("0123456789", mark + 1), sql.size());
      const int index =
          end == mark + 1 ? highest + 1 : std::stoi(std::string(sql.substr(mark + 1, end - mark)));
      highest = std::max(highest, index);
      const auto [value, is_new] = values_.try_emplace(index);
      if (is_new) used_.push_back(&value->second);
      const auto place = is_new ? used_.end() - 1 : std::ranges::find(used_, &value->second);
      sql_ += fmt::format("{}${}", sql.substr(0, mark), place - used_.begin() + 1);
      sql.remove_prefix(end);
    }
    sql_ += sql;
  }

  void BindInteger(int index, std::int64_t value) override {
    values_[index] = {kInt8, false, BigEndian(value)};
  }
  void BindReal(int index, double value) override {
    values_[index] = {kFloat8, false, BigEndian(std::bit_cast<std::uint64_t>(value))};
  }
  void BindText(int index, std::string_view text) override {
    values_[index] = {0, false, std::string(text)};
  }
  void BindBytes(int index, std::string bytes) override {
    values_[index] = {kBytea, false, std::move(bytes)};
  }

  bool Step() override {
    if (!result_) result_ = link_.Run(sql_, used_);
    return ++row_ < PQntuples(result_.get());
  }
  void Reset() override {
    result_.reset();
    row_ = -1;
  }

  bool IsNull(int column) const override { return PQgetisnull(result_.get(), row_, column) != 0; }
  // The shorter integers that the store reads are counts and truths, and so not negative.
  std::int64_t Integer(int column) const override {
    std::uint64_t bits = 0;
    for (const unsigned char byte : Bytes(column)) bits = bits << 8U | byte;
    return static_cast<std::int64_t>(bits);
  }
  double Real(int column) const override {
    return PQftype(result_.get(), column) == kFloat8 ? std::bit_cast<double>(Integer(column))
                                                     : static_cast<double>(Integer(column));
  }
  std::string_view Bytes(int column) const override {
    return {PQgetvalue(result_.get(), row_, column),
            static_cast<std::size_t>(PQgetlength(result_.get(), row_, column))};
  }
  Error Damage() const override {
    return MakeError(ErrorKind::kStorage, "the gallery {} is damaged; restore it from a backup",
                     link_.name());
  }

 private:
  Link& link_;
  std::string sql_;
  std::map<int, Parameter> values_;
  std::vector<const Parameter*> used_;  // In the order of their $N.
  Result result_{nullptr, PQclear};
  int row_ = -1;
};

}  // namespace

std::unique_ptr<sql::Cursor> Database::Prepare(std::string_view sql) const {
  return std::make_unique<Cursor>(link_, sql);
}

void Database::Transact(const std::string& begin, const std::function<void()>& body) const {
  try {
    Script(begin);
    body();
  } catch (...) {
    FailureOf([&] { Script("ROLLBACK"); });
    throw;
  }
  // After a statement that failed, the server answers a COMMIT by rolling back.
  if (std::string_view(PQcmdStatus(link_.Script("COMMIT").get())) != "COMMIT")
    throw MakeError(ErrorKind::kStorage, "the gallery {} did not take the change", name());
}

}  // namespace facetally::postgres
