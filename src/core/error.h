#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace facetally {

// A failure that the user can act on. The message is one line: what happened, and what to do.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// One of our own files cannot be read or written; what was asked is not at fault.
class StorageError : public Error {
 public:
  using Error::Error;
};

// Another process is writing the file, and has been for long.
class BusyError : public StorageError {
 public:
  using StorageError::StorageError;
};

// The command line itself is wrong; the program exits with 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace facetally
