#include "gallery/train/proposer.h"

#include <map>

#include "recognition/embedding_rows.h"
#include "recognition/recogniser.h"

namespace facetally {
namespace {

// Its targets are samples x people, and every change refits it on everyone.
constexpr int kMaxPeople = 2000;

}  // namespace

GalleryClasses::GalleryClasses(const Gallery& gallery) {
  std::vector<Embedding> embeddings;
  std::map<std::string, int> group_of_source;
  for (const Person& person : gallery.People()) {
    std::map<OriginId, int> group_of;
    for (const Origin& origin : gallery.Origins(person.id)) {
      const std::string source = origin.sha256.empty() ? std::to_string(origin.id) : origin.sha256;
      group_of[origin.id] =
          group_of_source.try_emplace(source, std::ssize(group_of_source)).first->second;
    }
    for (Sample& sample : gallery.Samples(person.id)) {
      if (sample.embedding.empty()) continue;
      if (people.empty() || people.back() != person.id) people.push_back(person.id);
      embeddings.push_back(std::move(sample.embedding));
      data.labels.push_back(static_cast<int>(people.size()) - 1);
      groups.push_back(group_of[sample.origin]);
    }
  }
  data.classes = static_cast<int>(people.size());
  if (!embeddings.empty()) data.x = EmbeddingRows(embeddings);
}

void FitProposer(Gallery& gallery, const std::optional<elm::ElmOptions>& options) {
  gallery.SetSetting(kProposerSetting, std::nullopt);
  if (!options) return;
  const GalleryClasses classes(gallery);
  if (classes.data.classes > kMaxPeople) {
    throw MakeError(ErrorKind::kTooManyPeople, "GELML21 takes up to {} people", kMaxPeople);
  }
  if (classes.people.empty()) return;
  gallery.SetSetting(kProposerSetting, elm::ElmClassifier(classes.data, *options).Save());
}

}  // namespace facetally
