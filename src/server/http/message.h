#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "util/error.h"

// Requests and replies in plain types. Only this folder's sources know the library.
namespace facetally::http {

using Fields = std::map<std::string, std::string>;

// An error reply. Any other exception is a 500.
class Refusal : public std::runtime_error {
 public:
  template <typename... Args>
  Refusal(int status, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), status_(status) {}

  // The same with a header for the reply.
  Refusal With(const std::string& header, const std::string& value) const {
    Refusal refusal = *this;
    refusal.headers_ = std::make_shared<Fields>(Fields{{header, value}});
    return refusal;
  }

  int status() const { return status_; }
  Fields headers() const { return headers_ ? *headers_ : Fields(); }

 private:
  int status_;
  std::shared_ptr<const Fields> headers_;  // Copying an exception must not throw.
};

struct Upload {
  std::string name;  // The client's. Only ever shown, never opened.
  std::string file;  // Ours, until the request is answered.
};

// The value, or an empty one.
inline std::string ValueOf(const Fields& fields, const std::string& key) {
  const auto found = fields.find(key);
  return found == fields.end() ? "" : found->second;
}

enum class BodyKind : std::uint8_t {
  kShort,    // Such as JSON.
  kUploads,  // A multipart form with files in the field "file".
  kAnyForm,  // A URL-encoded one, or a multipart one with pictures under any names.
};

struct Request {
  std::string method;
  std::string path;
  Fields headers{};  // By lower-case name.
  Fields query{};
  std::vector<std::int64_t> ids{};  // The path's {parameters}, in order,
  std::string name{};               // and its {name}.
  std::string body{};               // Unless it is a multipart form, which fills the next three.
  Fields form{};
  std::vector<Upload> uploads{};
  std::optional<Upload> plan{};  // The field of that name, which is too long for `form`.
};

struct Reply {
  int status = 200;
  std::string type{};
  std::string body{};
  Fields headers{};
  // In place of a body: gives the next bytes, within half a second even if there are none, and
  // nothing at the end. It is dropped when the client goes.
  std::function<std::optional<std::string>()> stream{};
};

// What a page of ours may load, and which sites may show it in a frame.
std::string ContentPolicy(const std::vector<std::string>& frame_ancestors = {});

// {"error": message}
Reply ErrorReply(int status, const std::string& message);

// A whole number from 0 up, or nothing if the text is not one.
std::optional<std::int64_t> ParseId(std::string_view text);

}  // namespace facetally::http
