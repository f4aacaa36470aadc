#pragma once

#include <fmt/format.h>

#include <functional>
#include <optional>
#include <utility>

#include "facetally/error.h"

namespace facetally {

// The cause may end in advice that holds for every caller, such as "check the path". Advice that
// names a command, a flag or a method belongs to the shells.
template <typename... Args>
Error MakeError(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  return {kind, fmt::format(format, std::forward<Args>(args)...)};
}

template <typename... Args>
Error BadInput(fmt::format_string<Args...> format, Args&&... args) {
  return MakeError(ErrorKind::kBadInput, format, std::forward<Args>(args)...);
}

template <typename... Args>
Error InvalidArgument(fmt::format_string<Args...> format, Args&&... args) {
  return MakeError(ErrorKind::kInvalidArgument, format, std::forward<Args>(args)...);
}

// A warning for which no shell has advice.
template <typename... Args>
Warning Caution(fmt::format_string<Args...> format, Args&&... args) {
  return {WarningKind::kOther, fmt::format(format, std::forward<Args>(args)...)};
}

using WarningHandler = std::function<void(const Warning&)>;

// The same error, with its cause after "`context`: ".
inline Error InContext(const std::string& context, const Error& error) {
  return {error.kind(), context + ": " + error.what(), error.subjects()};
}

// kInternal for an exception that is not an Error.
inline ErrorKind KindOfError(const std::exception& error) {
  const auto* ours = dynamic_cast<const Error*>(&error);
  return ours != nullptr ? ours->kind() : ErrorKind::kInternal;
}

// Runs one item of a batch, and returns its error instead of throwing it. An interruption is not
// the item's fault, and passes.
template <typename Work>
std::optional<Error> FailureOf(const Work& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kInterrupted) throw;
    return error;
  }
}

// A shell's line: the cause, and its advice if it has any, in which {0} and {1} are the subjects.
inline std::string WithAdvice(const std::string& cause, std::string_view advice,
                              const Subjects& subjects) {
  if (advice.empty()) return cause;
  return cause + "; " + fmt::format(fmt::runtime(advice), subjects[0], subjects[1]);
}

}  // namespace facetally
