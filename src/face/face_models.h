#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "core/embedding.h"
#include "core/picture.h"
#include "face/search.h"
#include "inference/network.h"
#include "inference/pack.h"

namespace facetally {

// A face in colour, upright, centred, with a margin, at a fixed size. Every embedding is made from
// such a crop, and the gallery keeps them, so that another pack can find and embed the face again.
cv::Mat CropFace(const Picture& picture, const Detection& face);

// Where the face lies in such a crop, at any size.
cv::Rect2f FaceInCrop(cv::Size crop);

struct EmbeddedFace {
  Embedding embedding;
  // How well the network could read the face, from 0 to 1; nothing if the pack cannot tell.
  std::optional<float> readability;
  double length = 0;  // Of the network's raw output.
};

// A pack, ready to work. Any number of threads may share it.
class FaceModels {
 public:
  explicit FaceModels(const Pack& pack, const RuntimeOptions& runtime = {});

  const Pack& pack() const { return pack_; }
  const std::string& identity() const { return identity_; }
  const DistanceScale& distances() const { return pack_.manifest().distances; }
  const Detector& detector() const { return *detector_; }
  // Whether a second thread in Embed would only wait for the first.
  bool embeds_serially() const { return embedder_ && embedders_ == 1; }

  // Faces that are being embedded, or waiting for that. Live sources hold back while the embedding
  // network is busy, since waiting for it would cost them frames. They count for as long as the
  // result of Expect lives, whose holder must wait for nothing else.
  using Backlog = std::shared_ptr<void>;
  Backlog Expect(int faces) const {
    backlog_ += faces;
    return {nullptr, [this, faces](void* /*nothing*/) { backlog_ -= faces; }};
  }
  int backlog() const { return backlog_; }
  bool has_room() const { return backlog_ < embedders_; }

  // Does now whatever would delay the first Embed.
  void Prepare() const;
  // Loads what Embed needs on another thread, while the caller searches. The result waits for
  // that when it goes. A failure is left for Embed to report.
  std::future<void> PrepareAside() const;

  // Detects the face in the middle of a crop, aligns it and extracts its embedding. Detecting again
  // at this fixed scale gives better landmarks than the search did. Nothing if no face is there, or
  // none with that score.
  std::optional<EmbeddedFace> Embed(const cv::Mat& crop, double least_score = 0) const;
  bool tells_readability() const {
    return embedder_ && pack_.manifest().lengths.clear > pack_.manifest().lengths.unreadable;
  }

  // The first half of Embed: the aligned face, as a square of that size.
  std::optional<cv::Mat> AlignCrop(const cv::Mat& crop, int size_px, double least_score = 0) const;

  // The embedding of a picture that is already cropped and aligned.
  EmbeddedFace Extract(const cv::Mat& aligned_bgr) const;

  // Runs each network once, and says what ran them. Empty for a pack without any.
  std::string BackEnd() const;

 private:
  EmbeddedFace Describe(const cv::Mat& aligned_bgr) const;

  Pack pack_;
  int embedders_;
  mutable std::atomic<int> backlog_ = 0;
  std::string identity_;
  std::unique_ptr<Detector> detector_;
  HeldSizes held_;
  std::unique_ptr<Network> embedder_;  // Null for hand-made features.
};

}  // namespace facetally
