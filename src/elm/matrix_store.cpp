#include "elm/matrix_store.h"

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace facetally::elm {
namespace {

static_assert(std::endian::native == std::endian::little);

using Shape = std::array<std::uint32_t, 2>;

}  // namespace

std::string SaveMatrices(const std::vector<MatrixF>& matrices) {
  std::string saved;
  for (const MatrixF& matrix : matrices) {
    const Shape shape{static_cast<std::uint32_t>(matrix.rows()),
                      static_cast<std::uint32_t>(matrix.cols())};
    saved.append(reinterpret_cast<const char*>(shape.data()), sizeof shape);
    saved.append(reinterpret_cast<const char*>(matrix.data()), matrix.size() * sizeof(float));
  }
  return saved;
}

std::vector<MatrixF> LoadMatrices(std::string_view saved) {
  std::vector<MatrixF> matrices;
  while (!saved.empty()) {
    Shape shape{};
    RequireIntact(saved.size() >= sizeof shape);
    std::memcpy(shape.data(), saved.data(), sizeof shape);
    saved.remove_prefix(sizeof shape);
    const std::size_t count = std::size_t{shape[0]} * shape[1];
    RequireIntact(count > 0 && count <= saved.size() / sizeof(float));
    MatrixF& matrix = matrices.emplace_back(Index{shape[0]}, Index{shape[1]});
    std::memcpy(matrix.data(), saved.data(), count * sizeof(float));
    saved.remove_prefix(count * sizeof(float));
  }
  return matrices;
}

void RequireIntact(bool intact) {
  if (!intact) throw DamagedModel();
}

}  // namespace facetally::elm
