#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "elm/matrix.h"

namespace facetally::elm {

// What RequireIntact throws.
struct DamagedModel : std::runtime_error {
  DamagedModel() : std::runtime_error("a trained model is damaged") {}
};

// The stored form of trained models, and so part of the gallery format. Each matrix is its rows
// and its columns as 32-bit unsigned integers, then its 32-bit floats column by column, all
// little-endian. Saved lists can be concatenated.
std::string SaveMatrices(const std::vector<MatrixF>& matrices);
std::vector<MatrixF> LoadMatrices(std::string_view saved);

// Throws std::runtime_error unless a stored model passes a check of its shape.
void RequireIntact(bool intact);

}  // namespace facetally::elm
