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

}  // namespace facetally
