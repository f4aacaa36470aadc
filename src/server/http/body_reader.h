#pragma once

#include <istream>
#include <optional>

#include "server/http/message.h"
#include "util/temp_folder.h"

namespace facetally::http {

// Fills in a request's body. Uploads go straight to a private folder, which lasts as long as this
// does.
class BodyReader {
 public:
  // Throws if the request announces more than it may send, or is of another kind.
  BodyReader(Request& request, BodyKind kind, std::int64_t max_form_bytes);

  bool has_body() const;
  // Throws if the body is too long, broken or cut short. `take` hears of its bytes as they come,
  // and cuts it short by returning false.
  using Take = std::function<bool(std::int64_t bytes)>;
  void Read(std::istream& body, const Take& take);

 private:
  void ReadParts(std::istream& body);
  Upload SaveUpload(std::istream& part, const std::string& file_name);

  Request& request_;
  const BodyKind kind_;
  std::int64_t max_bytes_;
  const std::int64_t announced_bytes_;
  std::optional<std::string> boundary_;  // Of a form.
  std::optional<TempFolder> folder_;
  int parts_ = 0;
};

}  // namespace facetally::http
