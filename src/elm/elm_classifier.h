#pragma once

#include <string>
#include <string_view>

#include "elm/elm_options.h"
#include "elm/labelled.h"

namespace facetally::elm {

// A random sigmoid layer (Eq. 1). Inputs have the training mean taken off and are scaled to unit
// length first, so that one scale of weights suits any features.
struct HiddenLayer {
  static HiddenLayer Draw(const MatrixF& training, const ElmOptions& options);

  MatrixF Outputs(const MatrixF& x) const;

  MatrixF mean;     // 1 x inputs
  MatrixF weights;  // inputs x nodes
  MatrixF biases;   // 1 x nodes
};

// ELM, RELM, GELM or GELML21; the last drops its dead nodes. Closed-set: every input gets a class.
// Immutable, so threads can share it.
class ElmClassifier {
 public:
  ElmClassifier(const Labelled& data, const ElmOptions& options);

  explicit ElmClassifier(std::string_view saved);
  std::string Save() const;

  // Samples x classes; the largest wins.
  MatrixF Scores(const MatrixF& x) const;

  Index inputs() const { return hidden_.weights.rows(); }
  Index nodes() const { return output_.rows(); }
  Index classes() const { return output_.cols(); }

 private:
  HiddenLayer hidden_;
  MatrixF output_;
};

}  // namespace facetally::elm
