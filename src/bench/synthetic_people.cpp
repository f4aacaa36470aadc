#include "bench/synthetic_people.h"

#include <fmt/format.h>

#include <cmath>

namespace facetally {
namespace {

constexpr std::size_t kMinReal = 10;
constexpr std::size_t kMaxReal = 300;
constexpr int kFacesPerPerson = 3;
constexpr float kFaceNoise = 0.7F;  // Puts two faces of one person 0.33 apart, like two photos.

void AddScaled(std::vector<float>& sum, const std::vector<float>& part, float factor) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * part[i];
}

// The standard deviation of the cosine between two different embeddings.
double CosineSpread(const std::vector<Embedding>& embeddings) {
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < embeddings.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double distance = CosineDistance(embeddings[i], embeddings[j]);
      ++count;
      sum += distance;
      squares += distance * distance;
    }
  }
  return std::sqrt(squares / count - sum * sum / (count * count));
}

}  // namespace

SyntheticPeople::SyntheticPeople(const Gallery& real, const FaceModels& models) {
  const int side = models.pack().manifest().input.size;
  length_ = models.Extract(cv::Mat::zeros(side, side, CV_8UC3)).embedding.size();
  mean_.resize(length_);
  std::vector<Embedding> people;
  for (MeanFace& person : real.MeanFaces()) {
    if (people.size() < kMaxReal) people.push_back(std::move(person.embedding));
  }
  if (people.size() < kMinReal) return;
  for (const Embedding& person : people)
    AddScaled(mean_, person, 1 / static_cast<float>(people.size()));
  deviations_ = people;
  for (std::vector<float>& deviation : deviations_) AddScaled(deviation, mean_, -1);

  // A few real people span few directions, so mixing only them would crowd the new ones.
  const double wanted = CosineSpread(people);
  for (int step = 20; step >= 0; --step) {
    real_share_ = static_cast<float>(step) / 20;
    std::vector<Embedding> trial(kMaxReal);
    for (Embedding& person : trial) person = NewPerson();
    if (CosineSpread(trial) <= wanted * 1.02) break;
  }
}

Embedding SyntheticPeople::Noise() {
  Embedding noise(length_);
  for (float& value : noise) value = normal_(random_);
  return Normalised(std::move(noise));
}

Embedding SyntheticPeople::NewPerson() {
  std::vector<float> person = mean_;
  for (const std::vector<float>& deviation : deviations_) {
    AddScaled(person, deviation,
              normal_(random_) * std::sqrt(real_share_ / static_cast<float>(deviations_.size())));
  }
  const float variance = CosineDistance(mean_, mean_);  // Of unit vectors round their mean.
  AddScaled(person, Noise(), std::sqrt((1 - real_share_) * variance));
  return Normalised(std::move(person));
}

Embedding SyntheticPeople::FaceOf(const Embedding& person) {
  std::vector<float> face = person;
  AddScaled(face, Noise(), kFaceNoise);
  return Normalised(std::move(face));
}

PersonId SyntheticPeople::AddTo(Gallery& gallery) {
  const Embedding person = NewPerson();
  std::vector<Sample> samples(kFacesPerPerson);
  for (Sample& sample : samples) sample = {0, 1, FaceOf(person)};
  const PersonId id = gallery.AddPerson(fmt::format("synthetic person {}", gallery.LastId() + 1));
  gallery.AddSamples(id, {}, samples);
  return id;
}

}  // namespace facetally
