extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <libheif/heif.h>

#include "media/input/photo_formats.h"
#include "util/text.h"

namespace facetally {
namespace {

template <typename T, typename Free>
auto Owned(T* handle, Free free) {
  return std::unique_ptr<T, Free>(handle, free);
}

void CheckHeif(const heif_error& error, const std::string& file) {
  if (error.code == heif_error_Ok) return;
  if (error.subcode == heif_suberror_Security_limit_exceeded) throw PhotoTooLarge(file);
  const std::string words = OneLine(error.message);
  if (error.subcode == heif_suberror_Unsupported_codec ||
      error.code == heif_error_Plugin_loading_error) {
    throw BadInput(
        "libheif has no decoder for {} ({}); on Ubuntu install libheif-plugin-libde265, or "
        "libheif-plugin-dav1d for AVIF",
        file, words);
  }
  // What libheif before 1.18 says of the gain maps in the photos of iOS 18.
  if (heif_get_version_number() < 0x01120000 && error.subcode != heif_suberror_End_of_data &&
      Lower(words).find("reference") != std::string::npos) {
    throw BadInput(
        "libheif {} refuses {} ({}), as it does the photos of recent iPhones; use the conda-forge "
        "build, or export the photo as JPEG",
        heif_get_version(), file, words);
  }
  throw DamagedPhoto(file, words);
}

auto PrimaryOf(heif_context& context, const std::string& file) {
  heif_image_handle* primary = nullptr;
  CheckHeif(heif_context_get_primary_image_handle(&context, &primary), file);
  return Owned(primary, heif_image_handle_release);
}

}  // namespace

HeifMetadata ReadHeifMetadata(const std::string& file) {
  const auto context = Owned(heif_context_alloc(), heif_context_free);
  CheckHeif(heif_context_read_from_file(context.get(), file.c_str(), nullptr), file);
  const auto handle = PrimaryOf(*context, file);
  const auto block = [&](const char* type) {
    heif_item_id id = 0;
    if (heif_image_handle_get_list_of_metadata_block_IDs(handle.get(), type, &id, 1) == 0)
      return std::string();
    std::string bytes(heif_image_handle_get_metadata_size(handle.get(), id), '\0');
    CheckHeif(heif_image_handle_get_metadata(handle.get(), id, bytes.data()), file);
    return bytes;
  };
  // It starts with the distance to its header.
  std::string exif = block("Exif");
  if (exif.size() >= 4) exif.erase(0, std::size_t{4} + AV_RB32(exif.data()));
  std::string profile(heif_image_handle_get_raw_color_profile_size(handle.get()), '\0');
  if (!profile.empty())
    CheckHeif(heif_image_handle_get_raw_color_profile(handle.get(), profile.data()), file);
  heif_color_profile_nclx* named = nullptr;
  heif_image_handle_get_nclx_color_profile(handle.get(), &named);
  const auto colours = Owned(named, heif_nclx_color_profile_free);
  const bool other_colours =
      profile.empty() && colours && colours->color_primaries > heif_color_primaries_unspecified;
  return {std::move(exif), block("mime"), std::move(profile), other_colours};
}

Photo ReadHeif(const std::string& file) {
  const auto context = Owned(heif_context_alloc(), heif_context_free);
  CheckHeif(heif_context_read_from_file(context.get(), file.c_str(), nullptr), file);
  const auto handle = PrimaryOf(*context, file);
  const heif_image_handle* primary = handle.get();
  if (std::int64_t{heif_image_handle_get_width(primary)} * heif_image_handle_get_height(primary) >
      kMaxPhotoPixels) {
    throw PhotoTooLarge(file);
  }
  heif_image* decoded = nullptr;
  CheckHeif(heif_decode_image(primary, &decoded, heif_colorspace_RGB, heif_chroma_interleaved_RGBA,
                              nullptr),
            file);
  const auto image = Owned(decoded, heif_image_release);
  int step = 0;
  std::uint8_t* rows = heif_image_get_plane(decoded, heif_channel_interleaved, &step);
  return OnWhite({heif_image_get_height(decoded, heif_channel_interleaved),
                  heif_image_get_width(decoded, heif_channel_interleaved), CV_8UC4, rows,
                  static_cast<std::size_t>(step)},
                 heif_image_handle_get_luma_bits_per_pixel(primary) > 8,
                 OtherPictures(file, heif_context_get_number_of_top_level_images(context.get()),
                               "the primary one"));
}

}  // namespace facetally
