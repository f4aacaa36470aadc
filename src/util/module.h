#pragma once

#include <dlfcn.h>

#include "facetally/export.h"
#include "util/error.h"

// A module is a part of facetally that is loaded at its first use, because it needs libraries which
// most commands do not: OpenCV's video back ends, for one. Loading all of those would double the
// time to start. It offers one struct of functions, and may use only what our headers define
// inline.
namespace facetally {

// Declares a module's struct, as in `FACETALLY_MODULE CaptureModule kModule{Open};`.
#define FACETALLY_MODULE extern "C" FACETALLY_API const

template <typename Functions>
const Functions& Module() {
  static const auto* const kFunctions = [] {
    const std::string file = fmt::format("libfacetally_{}.so", Functions::kName);
    void* module = dlopen(file.c_str(), RTLD_LAZY);
    const void* functions = module != nullptr ? dlsym(module, "kModule") : nullptr;
    if (functions == nullptr)
      throw BadInput("cannot load a part of facetally ({}); install it again", dlerror());
    return static_cast<const Functions*>(functions);
  }();
  return *kFunctions;
}

}  // namespace facetally
