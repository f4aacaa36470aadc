#pragma once

#include <span>

#include "elm/delm_options.h"
#include "elm/elm_options.h"
#include "elm/labelled.h"

// Chooses settings by cross-validation, from `base` and a small grid. With no folds, `base` stays.
namespace facetally::elm {

// Input scale, graph weight and ridge, as far as the solver has them, by held-out accuracy.
// GELML21 is judged by the GELM that it starts from. Folds that fit one sample a class have no
// graph to judge, so `base` then stays for both.
ElmOptions TuneElm(std::span<const Fold> folds, const ElmOptions& base);

// Width and C, by held-out accuracy.
DelmOptions TuneDelmForAccuracy(std::span<const Fold> folds, const DelmOptions& base);

struct OpenSetTuning {
  DelmOptions options;
  // How much further wrong classes lie than under `base`; negative if nearer.
  double impostor_shift = 0;
};

// Width and C, by how well the distance to a sample's own class stands apart from that to the
// nearest other (d'). On face embeddings accuracy is nearly always perfect, and tells nothing.
// `base` stays unless another candidate is clearly better.
OpenSetTuning TuneDelmForRejection(std::span<const Fold> folds, const DelmOptions& base);

}  // namespace facetally::elm
