#include "store/sql.h"

#include <zlib.h>

#include <array>
#include <bit>
#include <limits>

namespace facetally::sql {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they lie");

constexpr std::size_t kSealBytes = 4;

std::string SealOf(std::string_view bytes) {
  const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  const auto seal = std::bit_cast<std::array<char, kSealBytes>>(static_cast<std::uint32_t>(crc));
  return {seal.begin(), seal.end()};
}

}  // namespace

void Statement::Bind(int index, Blob blob) {
  cursor_->BindBytes(index, std::string(blob.bytes) + SealOf(blob.bytes));
}

std::string_view Statement::Unsealed(int column) const {
  const std::string_view sealed = cursor_->Bytes(column);
  const std::string_view bytes =
      sealed.substr(0, sealed.size() - std::min(sealed.size(), kSealBytes));
  if (!sealed.ends_with(SealOf(bytes))) throw cursor_->Damage();
  return bytes;
}

std::vector<float> Statement::Floats(int column) const {
  const std::string_view bytes = Unsealed(column);
  std::vector<float> values(bytes.size() / sizeof(float));
  bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(float));
  return values;
}

void ForEachRow(const Database& database, std::string_view query, std::int64_t rows,
                const std::function<void(const Statement&)>& visit) {
  std::int64_t last = std::numeric_limits<std::int64_t>::min();
  for (std::int64_t read = rows; read == rows;) {
    Statement row = database.Query(fmt::format("{} ORDER BY 1 LIMIT {}", query, rows), last);
    for (read = 0; row.Step(); ++read) {
      last = row.Integer(0);
      visit(row);
    }
  }
}

}  // namespace facetally::sql
