#pragma once

#include <vector>

#include "elm/elm_options.h"
#include "elm/labelled.h"

// The output weights B of an ELM with hidden outputs H and targets T, after Shehab, Kahraman and
// Bilgin, "Face Recognition using Graph Extreme Learning Machine with L21-norm Regularization".
// Equation numbers are theirs. Each solver minimises |H B - T|^2 plus:
//
//     ELM      nothing (Eq. 8; the shortest B where many fit)
//     RELM     ridge |B|^2 (Eq. 9)
//     GELM     graph tr(B' H' L H B) + ridge |B|^2 (Eq. 12)
//     GELML21  graph tr(B' H' L H B) + lambda sum_i |row i of B|
//
// Eq. 15 squares the last sum, but its update (Eq. 17, 18) minimises it unsquared, as here.
namespace facetally::elm {

// +1 in the column of each sample's class, -1 elsewhere (Eq. 7).
Matrix Targets(const Labelled& data);

// H with each sample moved away from its class's mean, by sqrt(1 + graph n) in a class of n.
// The graph joins all samples of a class, so the result G has G' G = H' H + graph H' L H and
// G' T = H' T. That makes GELM a plain ridge fit, and the N x N Laplacian is never built.
Matrix ApplyGraph(const Matrix& h, const Labelled& data, double graph);

struct L21Solution {
  Matrix weights;
  std::vector<double> objectives;  // At the start and after each step; they never rise.
};

// Minimises |G B - T|^2 + lambda sum_i |row i of B| by iterative reweighting, from `start`.
L21Solution SolveL21(const Matrix& g, const Matrix& t, const Matrix& start, double lambda,
                     int max_iterations);

// Nodes x classes. GELML21 starts from GELM's weights, not the paper's unregularised ones, and
// takes the lambda that pulls on a row of average length as hard as the ridge did; so one pair of
// settings serves both. Its dead nodes' rows are exactly zero.
Matrix OutputWeights(const Matrix& h, const Labelled& data, const ElmOptions& options);

}  // namespace facetally::elm
