#include "core/name.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "util/error.h"
#include "util/text.h"

namespace facetally {
namespace {

std::string Mapped(const std::string& text, int options) {
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t length = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &result,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(result, std::free);
  if (length < 0)
    throw MakeError(ErrorKind::kBadName, "a name must be UTF-8 text; check its encoding");
  return {result, result + length};
}

}  // namespace

std::string TidyName(const std::string& name) {
  const std::string composed = Mapped(name, 0);
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(composed.data());
  std::string tidy;
  bool gap = false;
  int length = 0;
  for (utf8proc_ssize_t at = 0, size = 0; at < std::ssize(composed); at += size) {
    utf8proc_int32_t code = 0;
    size = utf8proc_iterate(bytes + at, std::ssize(composed) - at, &code);
    if (IsDirectionControl(code)) continue;  // Address books put them round what is copied.
    const utf8proc_category_t category = utf8proc_category(code);
    if (category == UTF8PROC_CATEGORY_ZS) {
      gap = !tidy.empty();
      continue;
    }
    if (category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
        category == UTF8PROC_CATEGORY_ZP) {
      throw MakeError(ErrorKind::kBadName,
                      "a name cannot hold line breaks, tabs or other control characters");
    }
    length += gap ? 2 : 1;
    if (length > kMaxNameLength)
      throw MakeError(ErrorKind::kBadName, "a name has at most {} characters", kMaxNameLength);
    if (gap) tidy += ' ';
    gap = false;
    tidy.append(composed, at, size);
  }
  if (Mapped(tidy, UTF8PROC_IGNORE).empty())
    throw MakeError(ErrorKind::kBadName, "a name cannot be empty");
  return tidy;
}

std::string NameKey(const std::string& name) {
  return Mapped(TidyName(name), UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
}

}  // namespace facetally
