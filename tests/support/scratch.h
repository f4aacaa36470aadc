#pragma once

#include <fstream>
#include <sstream>
#include <string>

#include "util/temp_folder.h"

namespace facetally::test {

// An empty temporary folder.
class Scratch {
 public:
  Scratch() { std::filesystem::create_directory(*this / ""); }

  std::string operator/(const std::string& name) const { return folder_.path() / "files" / name; }

  std::string Write(const std::string& name, const std::string& bytes) const {
    std::ofstream(*this / name, std::ios::binary) << bytes;
    return *this / name;
  }

  std::string Read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(*this / name, std::ios::binary).rdbuf();
    return bytes.str();
  }

 private:
  TempFolder folder_;
};

// The message that `work` throws, or "no error".
template <typename Work>
std::string ErrorOf(const Work& work) {
  try {
    work();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "no error";
}

// The kind of error that `work` throws, if it does.
template <typename Work>
std::optional<ErrorKind> KindOf(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.kind();
  }
  return std::nullopt;
}

inline bool Has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace facetally::test
