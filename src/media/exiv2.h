#pragma once

#include <exiv2/exiv2.hpp>
#include <mutex>

namespace facetally {

// Hold this while using Exiv2, whose XMP parser keeps its state for the whole process. The first
// call silences its log, which would print.
inline std::unique_lock<std::mutex> LockExiv2() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  [[maybe_unused]] static const bool kReady = [] {
    if (Exiv2::LogMsg::handler() == Exiv2::LogMsg::defaultHandler)
      Exiv2::LogMsg::setHandler(nullptr);
    return Exiv2::XmpParser::initialize();
  }();
  return lock;
}

// Exiv2 0.28 changed how a profile is passed. It is empty if there is none.
inline std::string ColourProfileOf(Exiv2::Image& image) {
  if (!image.iccProfileDefined()) return "";
#if EXIV2_TEST_VERSION(0, 28, 0)
  return {image.iccProfile().c_str(), image.iccProfile().size()};
#else
  return {image.iccProfile()->pData_, image.iccProfile()->pData_ + image.iccProfile()->size_};
#endif
}

inline void SetColourProfile(Exiv2::Image& image, const std::string& profile) {
  Exiv2::DataBuf bytes(reinterpret_cast<const Exiv2::byte*>(profile.data()),
                       static_cast<std::uint32_t>(profile.size()));
#if EXIV2_TEST_VERSION(0, 28, 0)
  image.setIccProfile(std::move(bytes), false);
#else
  image.setIccProfile(bytes, false);
#endif
}

}  // namespace facetally
