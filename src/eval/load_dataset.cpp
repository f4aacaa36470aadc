#include "eval/load_dataset.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <opencv2/imgproc.hpp>

#include "core/name.h"
#include "eval/csv.h"
#include "face/image_features.h"
#include "gallery/enroll/subjects.h"
#include "media/input/media_folder.h"
#include "media/jpeg.h"
#include "recognition/embedding_rows.h"
#include "util/error.h"

namespace facetally {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxOwnSizePixels = 64 * 64;
constexpr int kPixelsSidePx = 32;
constexpr int kLbpSidePx = 64;

struct Listing {
  std::vector<std::string> classes;
  std::vector<int> label_of_item;
  std::vector<std::string> files;
  std::vector<std::size_t> item_of_file;
};

Listing List(const std::string& folder) {
  Listing listing;
  for (const fs::path& class_folder : ListSubfolders(folder)) {
    std::optional<fs::path> previous;
    for (const Media& media : MediaIn(class_folder)) {
      const std::string& file = media.source;
      // A file directly in the class's folder is an item, and so is each folder there.
      const fs::path item = *fs::path(file).lexically_relative(class_folder).begin();
      if (item != previous)
        listing.label_of_item.push_back(static_cast<int>(listing.classes.size()));
      previous = item;
      listing.files.push_back(file);
      listing.item_of_file.push_back(listing.label_of_item.size() - 1);
    }
    listing.classes.push_back(class_folder.filename());
  }
  if (listing.classes.size() < 2) {
    throw BadInput("{} needs a folder for each of two or more classes: DIR/<class>/<image>",
                   folder);
  }
  return listing;
}

// Small images keep the size of the first; others are scaled to the papers' sizes.
cv::Size ImageSize(const EvalOptions& options, const std::optional<std::string>& first_crop) {
  if (options.size_px) return {*options.size_px, *options.size_px};
  if (first_crop) {
    const cv::Size own = ReadPhoto(*first_crop).picture.size();
    if (own.area() <= kMaxOwnSizePixels) return own;
  }
  const int side = options.features == "lbp" ? kLbpSidePx : kPixelsSidePx;
  return {side, side};
}

Embedding HandMadeFeature(const cv::Mat& bgr, const std::string& kind) {
  cv::Mat grey;
  cv::cvtColor(bgr, grey, cv::COLOR_BGR2GRAY);
  if (kind == "lbp") return LbpFeature(grey);
  return kind == "equalised" ? EqualisedPixelFeature(grey) : RawPixels(grey);
}

cv::Mat Mirrored(const cv::Mat& image) {
  cv::Mat mirrored;
  cv::flip(image, mirrored, 1);
  return mirrored;
}

struct Features {
  std::vector<Embedding> plain;
  std::vector<Embedding> mirrored;

  void AddImage(const cv::Mat& bgr, const EvalOptions& options) {
    plain.push_back(HandMadeFeature(bgr, options.features));
    if (options.mirror) mirrored.push_back(HandMadeFeature(Mirrored(bgr), options.features));
  }

  void AddFace(const Sample& face, const FaceModels& models, const EvalOptions& options,
               int side_px) {
    const cv::Mat crop = DecodeJpeg(face.jpeg);
    if (options.features == "embedding") {
      plain.push_back(face.embedding);
      if (options.mirror)
        mirrored.push_back(
            models.Embed(Mirrored(crop)).value_or(EmbeddedFace{face.embedding, {}}).embedding);
    } else if (const std::optional<cv::Mat> aligned = models.AlignCrop(crop, side_px)) {
      AddImage(*aligned, options);
    }
  }
};

std::vector<Features> FeaturesOfFiles(const std::vector<std::string>& files,
                                      const EvalOptions& options,
                                      const std::function<MediaReader()>& reader,
                                      const Progress& progress) {
  std::vector<Features> features(files.size());
  // Faces from clips are aligned, so photos beside them must be too.
  if (options.features == "embedding" || options.detect || !std::ranges::all_of(files, IsPhoto)) {
    const MediaReader faces = reader();
    const int side_px = ImageSize(options, std::nullopt).width;
    const std::vector<Subject> subjects = ReadSubjects(MediaNamed(files), faces, progress);
    tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t i) {
      for (const Sample& face : subjects[i].faces)
        features[i].AddFace(face, faces.models, options, side_px);
    });
    return features;
  }
  const cv::Size size = ImageSize(options, files.front());
  tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t i) {
    const Picture picture = ReadPhoto(files[i]).picture;
    features[i].AddImage(picture.Crop(picture.bounds(), size, Interpolation::kSmooth), options);
  });
  return features;
}

// Labels that differ only in case, spacing or Unicode form are one class, as names are.
std::string LabelKey(const CsvRow& row, const std::string& file) {
  try {
    return NameKey(row.label);
  } catch (const Error& error) {
    throw BadInput("{}:{}: bad label: {}", file, row.line, error.what());
  }
}

}  // namespace

FolderDataset LoadFolder(const std::string& folder, const EvalOptions& options,
                         const std::function<MediaReader()>& reader, const Progress& progress) {
  const Listing listing = List(folder);
  const std::vector<Features> of_file = FeaturesOfFiles(listing.files, options, reader, progress);
  FolderDataset loaded{{listing.classes, {}}, {}};
  std::vector<Features> of_item(listing.label_of_item.size());
  for (std::size_t i = 0; i < of_file.size(); ++i) {
    if (of_file[i].plain.empty()) loaded.left_out.push_back(listing.files[i]);
    Features& item = of_item[listing.item_of_file[i]];
    std::ranges::copy(of_file[i].plain, std::back_inserter(item.plain));
    std::ranges::copy(of_file[i].mirrored, std::back_inserter(item.mirrored));
  }
  for (std::size_t i = 0; i < of_item.size(); ++i) {
    if (of_item[i].plain.empty()) continue;
    loaded.data.items.push_back(
        {listing.label_of_item[i], EmbeddingRows(of_item[i].plain),
         options.mirror ? EmbeddingRows(of_item[i].mirrored) : elm::MatrixF()});
  }
  return loaded;
}

std::pair<Dataset, Dataset> LoadCsvPair(const std::string& train, const std::string& test,
                                        std::optional<int> dims) {
  const std::vector<CsvRow> train_rows = ReadCsv(train);
  const std::vector<CsvRow> test_rows = ReadCsv(test);
  const elm::Index columns = std::ssize(train_rows.front().values);
  if (std::ssize(test_rows.front().values) != columns) {
    throw BadInput("rows have {} numbers in {}, but {} in {}", columns, train,
                   test_rows.front().values.size(), test);
  }
  if (dims > columns)
    throw BadInput("--dims is more than the {} numbers in each row of {}", columns, train);

  const auto as_item = [&](const CsvRow& row, int label) {
    return Item{label,
                Eigen::Map<const Eigen::RowVectorXf>(row.values.data(), dims.value_or(columns))};
  };
  std::pair<Dataset, Dataset> both;
  std::map<std::string, int> labels;
  for (const CsvRow& row : train_rows) {
    const auto [entry, is_new] = labels.try_emplace(LabelKey(row, train), std::ssize(labels));
    if (is_new) both.first.classes.push_back(row.label);
    both.first.items.push_back(as_item(row, entry->second));
  }
  if (labels.size() < 2)
    throw BadInput("{} has one class; the first column must be the label", train);
  both.second.classes = both.first.classes;
  for (const CsvRow& row : test_rows) {
    const auto entry = labels.find(LabelKey(row, test));
    if (entry == labels.end()) {
      throw BadInput("{}:{}: the class '{}' has no rows in {}; the first column must be the label",
                     test, row.line, row.label, train);
    }
    both.second.items.push_back(as_item(row, entry->second));
  }
  return both;
}

}  // namespace facetally
