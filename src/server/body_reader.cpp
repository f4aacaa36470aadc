#include "server/body_reader.h"

#include "core/text.h"

namespace facetally::http {
namespace {

constexpr std::int64_t kMaxTextBytes = 8000;
constexpr int kMaxParts = 200;
constexpr std::size_t kMaxFileNameBytes = 255;

}  // namespace

BodyReader::BodyReader(Request& request, std::optional<std::int64_t> max_form_bytes)
    : request_(request), max_bytes_(max_form_bytes.value_or(kMaxTextBytes)), text_(&request.body) {
  RequireRoom(ParseId(ValueOf(request.headers, "content-length")).value_or(0));
}

void BodyReader::RequireRoom(std::int64_t bytes) const {
  if (bytes <= max_bytes_) return;
  throw Refusal(413, "that is over the limit of {:g} MB; send less",
                static_cast<double>(max_bytes_) / 1e6);
}

// The library's callbacks cannot throw.
template <typename Work>
bool BodyReader::Attempt(const Work& work) {
  try {
    work();
  } catch (...) {
    failure_ = std::current_exception();
  }
  return !failure_;
}

bool BodyReader::BeginPart(const std::string& name, const std::string& file_name) {
  return Attempt([&] {
    CloseFile();
    if (++parts_ > kMaxParts)
      throw Refusal(413, "a form has at most {} parts; send fewer files at once", kMaxParts);
    text_ = name == "file" ? nullptr : &(request_.form[name] = "");
    if (text_ != nullptr) return;
    if (!folder_) folder_.emplace();
    const std::string file = folder_->path() / fmt::format("{:03}", parts_);
    request_.uploads.push_back(
        {file_name.empty() ? "the file" : Printable(file_name.substr(0, kMaxFileNameBytes)), file});
    file_.open(file, std::ios::binary);
  });
}

bool BodyReader::Take(std::string_view bytes) {
  return Attempt([&] {
    RequireRoom(taken_ += std::ssize(bytes));
    if (text_ == nullptr) {
      if (!(file_ << bytes)) CloseFile();
    } else if (std::ssize(text_->append(bytes)) > kMaxTextBytes) {
      throw Refusal(413, "a field has at most {} bytes; send a file in the field \"file\"",
                    kMaxTextBytes);
    }
  });
}

void BodyReader::CloseFile() {
  if (file_.is_open()) file_.close();
  if (!file_) throw Refusal(507, "the server has no room for the upload; free some space on it");
}

void BodyReader::Finish(bool complete) {
  if (failure_) std::rethrow_exception(failure_);
  if (!complete) throw Refusal(400, "the request's body is broken or cut short; send it again");
  CloseFile();
}

}  // namespace facetally::http
