#include "calibration/labelled_faces.h"

#include <tbb/parallel_for.h>

#include <atomic>
#include <map>

#include "core/name.h"
#include "gallery/enroll/subjects.h"
#include "media/input/media_folder.h"
#include "media/jpeg.h"
#include "pipeline/files/photo_faces.h"
#include "recognition/scale_fit.h"

namespace facetally {
namespace {

constexpr int kHeldOutOneIn = 4;
constexpr int kFacesOfClip = 12;
constexpr std::size_t kFilesSampled = 300;
// In spreads of the lengths of photos as they are. The unreadable length lies this far under the
// least of their top third, and lengths count only if degrading lowers their median by as much as
// the second.
constexpr double kSpreadsToUnreadable = 5;
constexpr double kLeastSpreadsLost = 0.3;

cv::Mat BestCropOf(const Subject& subject) {
  if (subject.faces.empty()) return {};
  return DecodeJpeg(std::ranges::max_element(subject.faces, {}, &Sample::quality)->jpeg);
}

// The face in the middle of a crop that may have been degraded.
FaceResult ReadAgain(const cv::Mat& crop, const MediaReader& reader) {
  const Picture picture(crop);
  const std::optional<Detection> face =
      SearchNear(reader.models.detector(), picture, FaceInCrop(crop.size()), 0);
  return face ? ReadPhotoFace(picture, *face, reader.models, reader.pipeline.quality)
              : FaceResult();
}

// Enrolled faces are tried in every condition, probes in two, and the many strangers in one.
bool IsTried(const LabelledFile& file, std::size_t index, std::size_t condition) {
  const std::size_t every = file.enrolled ? 1 : (file.is_stranger() ? 4 : 2);
  return (index + index / kHeldOutOneIn + condition) % every == 0;
}

}  // namespace

std::vector<LabelledFile> ListLabelled(std::span<const LabelledSet> sets) {
  std::vector<LabelledFile> files;
  int people = 0;
  int probes = 0;
  for (int set = 0; set < std::ssize(sets); ++set) {
    const auto add = [&](const std::string& folder, int person, bool enrolled) {
      for (Media& media : MediaIn(folder)) {
        const bool held_out = !enrolled && ++probes % kHeldOutOneIn == 0;
        files.push_back({std::move(media), set, person, enrolled, held_out});
      }
    };
    std::map<std::string, int> known;
    for (const std::filesystem::path& folder : ListSubfolders(sets[set].enroll))
      add(folder, known[NameKey(folder.filename())] = people++, true);
    for (const std::filesystem::path& folder : ListSubfolders(sets[set].probe)) {
      if (const auto person = known.find(NameKey(folder.filename())); person != known.end())
        add(folder, person->second, false);
    }
    add(sets[set].strangers, LabelledFile::kStranger, false);
  }
  return files;
}

NetworkTraits MeasureNetwork(std::span<const LabelledFile> files, const MediaReader& reader,
                             const Progress& progress) {
  std::vector<Media> sample;
  const std::size_t count = std::min(kFilesSampled, files.size());
  for (std::size_t i = 0; i < count; ++i) {
    const LabelledFile& file = files[i * files.size() / count];
    if (!file.held_out) sample.push_back(file.media);
  }
  std::vector<double> lengths;
  std::vector<double> degraded_lengths;
  std::vector<double> repeats;
  for (const Subject& subject : ReadSubjects(sample, reader, progress)) {
    const cv::Mat crop = BestCropOf(subject);
    const std::optional<EmbeddedFace> face = reader.models.Embed(crop);
    if (!face) continue;
    lengths.push_back(face->length);
    if (const FaceResult again = ReadAgain(crop, reader); !again.embedding.empty())
      repeats.push_back(CosineDistance(face->embedding, again.embedding));
    const Degradation kind = kDegradations[lengths.size() % kDegradations.size()];
    if (const auto worse =
            reader.models.Embed(ReadAgain(Degraded(crop, kind, lengths.size()), reader).crop))
      degraded_lengths.push_back(worse->length);
    progress(1, 1);
  }
  NetworkTraits traits;
  // The same face, found and aligned twice, differs by this much.
  if (!repeats.empty()) traits.duplicate = Quantile(repeats, 0.5);
  if (degraded_lengths.empty()) return traits;
  const double spread = RobustSpread(lengths);
  if (Quantile(lengths, 0.5) - Quantile(degraded_lengths, 0.5) > kLeastSpreadsLost * spread) {
    const double clear = Quantile(lengths, 2.0 / 3);
    traits.lengths = {std::max(0.0, clear - kSpreadsToUnreadable * spread), clear};
  }
  return traits;
}

void ReadLabelled(std::span<LabelledFile> files, const MediaReader& reader,
                  const Monitor& monitor) {
  std::vector<Media> media;
  std::ranges::transform(files, std::back_inserter(media), &LabelledFile::media);
  const std::vector<Subject> subjects = ReadSubjects(media, reader, monitor.Stage("Reading faces"));
  const Progress progress = monitor.Stage("Degrading faces");
  std::atomic<int> done = 0;
  tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t i) {
    LabelledFile& file = files[i];
    file.faces[0] = SetOf(subjects[i], kFacesOfClip);
    const cv::Mat crop = BestCropOf(subjects[i]);
    for (std::size_t condition = 1; condition < kConditions && !crop.empty(); ++condition) {
      if (!IsTried(file, i, condition)) continue;
      FaceResult face = ReadAgain(Degraded(crop, kDegradations[condition - 1], i), reader);
      std::vector<SightingFace>& faces = file.faces[condition].emplace();
      if (!face.embedding.empty()) faces.push_back({std::move(face.embedding), face.quality.score});
    }
    progress(++done, static_cast<double>(files.size()));
  });
}

}  // namespace facetally
