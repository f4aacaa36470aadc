#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>

#include "core/picture.h"
#include "inference/network.h"
#include "inference/runtime.h"

namespace facetally {

// MiniFASNetV2, which tells a person from a print or a screen by the face and its surroundings. Any
// number of threads may share it.
class LivenessNetwork {
 public:
  // Throws unless the file is such a network.
  LivenessNetwork(const std::filesystem::path& file, const RuntimeOptions& runtime);

  // How likely that is a person, from 0 to 1. Nothing if it is too small or too grey to tell, where
  // the network would take many people for pictures.
  std::optional<float> Judge(const Picture& picture, const cv::Rect2f& face) const;

 private:
  float Run(const cv::Mat& crop) const;

  std::string file_;
  Network network_;
};

// Where running sources find the network, which may come after they have started.
class LivenessSlot {
 public:
  // Null until it is there.
  std::shared_ptr<const LivenessNetwork> Get() const {
    const std::scoped_lock lock(mutex_);
    return network_;
  }
  void Set(std::shared_ptr<const LivenessNetwork> network) {
    const std::scoped_lock lock(mutex_);
    network_ = std::move(network);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const LivenessNetwork> network_;
};

}  // namespace facetally
