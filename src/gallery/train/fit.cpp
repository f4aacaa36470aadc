#include "gallery/train/fit.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <vector>

#include "elm/delm.h"
#include "gallery/train/proposer.h"
#include "recognition/embedding_rows.h"

namespace facetally {
namespace {

constexpr const char* kGlobalModel = "delm.global";
constexpr std::int64_t kMaxPeopleToRefit = 100;
constexpr std::size_t kBatch = 256;  // People whose models are in memory at once.

void FitPeople(Gallery& gallery, std::span<const PersonId> people, const elm::GlobalDelm& global,
               const elm::DelmOptions& options, const Progress& progress) {
  for (std::size_t first = 0; first < people.size(); first += kBatch) {
    const auto batch = people.subspan(first, std::min(kBatch, people.size() - first));
    std::vector<std::vector<Embedding>> embeddings;
    for (const PersonId person : batch) embeddings.push_back(gallery.Embeddings(person));
    std::vector<std::string> models(batch.size());
    tbb::parallel_for(std::size_t{0}, batch.size(), [&](std::size_t i) {
      if (embeddings[i].empty()) return;
      models[i] = elm::Delm(EmbeddingRows(embeddings[i]).cast<double>(), global, options).Save();
    });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (embeddings[i].empty()) {
        gallery.RemoveModel(batch[i]);
      } else {
        gallery.SetModel(batch[i], MeanEmbedding(embeddings[i]), models[i]);
      }
    }
    progress(static_cast<double>(first + batch.size()), static_cast<double>(people.size()));
  }
}

void FitEveryDelm(Gallery& gallery, const elm::DelmOptions& options, const Progress& progress) {
  std::vector<PersonId> people;
  std::vector<Embedding> everyone;
  for (const Person& person : gallery.People()) {
    people.push_back(person.id);
    std::ranges::move(gallery.Embeddings(person.id), std::back_inserter(everyone));
  }
  if (everyone.empty()) {
    gallery.SetSetting(kGlobalModel, std::nullopt);
    for (const PersonId person : people) gallery.RemoveModel(person);
    return;
  }
  const elm::GlobalDelm global(EmbeddingRows(everyone).cast<double>(), options);
  gallery.SetSetting(kGlobalModel, global.Save());
  FitPeople(gallery, people, global, options, progress);
}

// Runs `fit_delms`, and then refits or erases the proposer, which always depends on everyone.
template <typename FitDelms>
void FollowSettings(Gallery& gallery, const TrainingOptions& untuned, const FitDelms& fit_delms) {
  const TrainingSettings settings = TrainingSettings::Load(gallery);
  const TrainingOptions options = settings.tuned.value_or(untuned);
  fit_delms(options.delm);
  FitProposer(gallery,
              settings.method == Method::kGelml21 ? std::optional(options.gelml21) : std::nullopt);
}

}  // namespace

void FitEveryone(Gallery& gallery, const TrainingOptions& options, const Progress& progress) {
  FollowSettings(gallery, options,
                 [&](const elm::DelmOptions& delm) { FitEveryDelm(gallery, delm, progress); });
}

void FitAfterGrowth(Gallery& gallery, std::span<const PersonId> people,
                    const TrainingOptions& options) {
  const std::optional<std::string> global = gallery.Setting(kGlobalModel);
  const std::int64_t size = gallery.CountPeople();
  FollowSettings(gallery, options, [&](const elm::DelmOptions& delm) {
    if (!global || size <= kMaxPeopleToRefit || 2 * std::ssize(people) > size) {
      FitEveryDelm(gallery, delm, NoProgress);
    } else {
      FitPeople(gallery, people, elm::GlobalDelm(*global), delm, NoProgress);
    }
  });
}

}  // namespace facetally
