#pragma once

#include <mutex>

#include "archive/index_plan.h"

// A plan's parts and their results as bytes, for machines that have no gallery.
namespace facetally {

// It carries the settings, so that it does not matter who reads it.
std::string EncodeTask(const IndexPlan& plan, std::size_t part);
PartResult DecodeResult(const std::string& bytes);

// The other side, which facetally/cluster.h describes as IndexWorker.
class TaskReader {
 public:
  explicit TaskReader(int tasks_at_once) : tasks_at_once_(tasks_at_once) {}

  std::string Read(const std::string& bytes, const std::stop_token& stop);

 private:
  std::shared_ptr<const FaceModels> ModelsOf(const PackRecord& wanted, const Monitor& monitor);

  const int tasks_at_once_;
  std::mutex mutex_;
  std::shared_ptr<const FaceModels> models_;
};

}  // namespace facetally
