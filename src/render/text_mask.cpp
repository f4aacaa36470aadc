#include "render/text_mask.h"

#include <fontconfig/fontconfig.h>
#include <pango/pangocairo.h>

#include <algorithm>
#include <memory>
#include <mutex>

#include "util/installation.h"

namespace facetally {
namespace {

template <typename T, typename Free>
auto Own(T* handle, Free free) {
  return std::unique_ptr<T, Free>(handle, free);
}

void UseBundledFonts() {
  const std::optional<std::filesystem::path> file = BundledFile("fonts.conf");
  if (!file) return;
  const auto config = Own(FcConfigCreate(), FcConfigDestroy);
  FcConfigParseAndLoad(config.get(), reinterpret_cast<const FcChar8*>(file->c_str()), FcTrue);
  FcConfigSetCurrent(config.get());
}

}  // namespace

cv::Mat TextMask(const std::string& text, int font_px, int max_width_px) {
  static std::once_flag first;
  std::call_once(first, UseBundledFonts);
  const auto context =
      Own(pango_font_map_create_context(pango_cairo_font_map_get_default()), g_object_unref);
  const auto layout = Own(pango_layout_new(context.get()), g_object_unref);
  const auto font =
      Own(pango_font_description_from_string("Noto Sans, Sans Bold"), pango_font_description_free);
  pango_font_description_set_absolute_size(font.get(), font_px * PANGO_SCALE);
  pango_layout_set_font_description(layout.get(), font.get());
  pango_layout_set_text(layout.get(), text.data(), static_cast<int>(text.size()));
  pango_layout_set_width(layout.get(), std::max(1, max_width_px) * PANGO_SCALE);
  pango_layout_set_ellipsize(layout.get(), PANGO_ELLIPSIZE_END);

  PangoRectangle extent{};
  pango_layout_get_pixel_extents(layout.get(), nullptr, &extent);
  const cv::Size size(std::max(1, extent.width), std::max(1, extent.height));
  const auto surface = Own(cairo_image_surface_create(CAIRO_FORMAT_A8, size.width, size.height),
                           cairo_surface_destroy);
  const auto pen = Own(cairo_create(surface.get()), cairo_destroy);
  cairo_move_to(pen.get(), -extent.x, -extent.y);  // Right-to-left text does not start at 0.
  pango_cairo_show_layout(pen.get(), layout.get());
  cairo_surface_flush(surface.get());
  return cv::Mat(size, CV_8UC1, cairo_image_surface_get_data(surface.get()),
                 cairo_image_surface_get_stride(surface.get()))
      .clone();
}

}  // namespace facetally
