#pragma once

#include <exception>
#include <fstream>

#include "core/temp_folder.h"
#include "server/http.h"

namespace facetally::http {

// Fills in a request's body as its bytes arrive. Uploads go straight to a private folder, which
// lasts as long as this does.
class BodyReader {
 public:
  // With `max_form_bytes` it takes a multipart form; otherwise a short body. Throws if the request
  // announces more.
  BodyReader(Request& request, std::optional<std::int64_t> max_form_bytes);

  // These two return false to stop the reading.
  bool BeginPart(const std::string& name, const std::string& file_name);
  bool Take(std::string_view bytes);
  // Throws the reason unless all went well.
  void Finish(bool complete);

 private:
  template <typename Work>
  bool Attempt(const Work& work);
  void RequireRoom(std::int64_t bytes) const;
  void CloseFile();

  Request& request_;
  const std::int64_t max_bytes_;
  std::int64_t taken_ = 0;
  int parts_ = 0;
  std::optional<TempFolder> folder_;
  std::ofstream file_;
  std::string* text_;  // Where the bytes go; null for `file_`.
  std::exception_ptr failure_;
};

}  // namespace facetally::http
