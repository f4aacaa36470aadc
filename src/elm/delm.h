#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "elm/delm_options.h"
#include "elm/matrix.h"

// Deep extreme learning machines, after Uzair, Shafait, Ghanem and Mian, "Representation Learning
// with Deep Extreme Learning Machines for Efficient Image Set Classification". Equation numbers
// are theirs.
//
// A layer is learnt as an auto-encoder. With starting weights A and bias b it forms
// H = g(X A + b), solves for the B that makes H B closest to X, and keeps B' as its weights. One
// global model is learnt from random A on every class together, and each class's model then takes
// the global weights as its A. Trained models are immutable, so threads can share them.
namespace facetally::elm {

// The starting point of every class's model.
class GlobalDelm {
 public:
  // `samples` has at least one row. Where there are fewer rows than a layer is wide, random
  // orthonormal directions stand in for the ones that the data cannot give.
  GlobalDelm(const Matrix& samples, const DelmOptions& options);

  explicit GlobalDelm(std::string_view saved);
  std::string Save() const;

 private:
  friend class Delm;

  std::vector<MatrixF> weights_;  // Inputs x nodes.
  std::vector<MatrixF> biases_;   // 1 x nodes, of unit length.
};

// One class's auto-encoder.
class Delm {
 public:
  // Depth and width are the global model's; `options` gives the two C.
  Delm(const Matrix& samples, const GlobalDelm& global, const DelmOptions& options)
      : Delm(samples, samples, global, options) {}
  // With the last layer fitted to `targets`, such as the samples' logits.
  Delm(const Matrix& samples, const Matrix& targets, const GlobalDelm& global,
       const DelmOptions& options);

  explicit Delm(std::string_view saved);
  std::string Save() const;

  // Eq. 8, with a linear last layer: a sigmoid could not produce signed features.
  MatrixF Reconstruct(const MatrixF& samples) const;

  // One minus the cosine between each sample and its reconstruction. The paper's squared error
  // favours classes with more samples, whose reconstructions are longer; the angle does not.
  Eigen::VectorXf Distances(const MatrixF& samples) const;

  Index inputs() const { return weights_.front().rows(); }

 private:
  std::vector<MatrixF> weights_;  // The hidden layers, then the one back to the input.
};

}  // namespace facetally::elm
