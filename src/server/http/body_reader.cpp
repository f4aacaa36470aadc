#include "server/http/body_reader.h"

#include <Poco/Exception.h>
#include <Poco/Net/MediaType.h>
#include <Poco/Net/MessageHeader.h>
#include <Poco/Net/MultipartReader.h>
#include <Poco/StreamCopier.h>
#include <Poco/URI.h>

#include <array>
#include <fstream>

#include "util/text.h"

namespace facetally::http {
namespace {

constexpr std::int64_t kMaxTextBytes = 8000;
constexpr std::int64_t kMaxPicturesBytes = 50'000'000;
constexpr int kMaxParts = 200;
constexpr std::size_t kMaxFileNameBytes = 255;

Refusal TooLong(std::int64_t limit) {
  return {413, "that is over the limit of {:g} MB; send less", static_cast<double>(limit) / 1e6};
}

Refusal Broken() { return {400, "the request's body is broken or cut short; send it again"}; }

// Another stream's bytes, until there have been too many.
class CountedBytes : public std::streambuf {
 public:
  CountedBytes(std::istream& from, std::int64_t limit, const BodyReader::Take& take)
      : from_(from), limit_(limit), take_(take) {}

  std::int64_t count() const { return count_; }
  bool ran_out() const { return ran_out_; }

 protected:
  int_type underflow() override {
    const std::streamsize size =
        count_ > limit_ || ran_out_ ? 0 : from_.read(block_.data(), std::ssize(block_)).gcount();
    count_ += size;
    ran_out_ = size == 0 || !take_(size);
    setg(block_.data(), block_.data(), block_.data() + (ran_out_ ? 0 : size));
    return ran_out_ ? traits_type::eof() : traits_type::to_int_type(block_[0]);
  }

 private:
  std::istream& from_;
  const std::int64_t limit_;
  const BodyReader::Take& take_;
  std::array<char, 4096> block_{};
  std::int64_t count_ = 0;
  bool ran_out_ = false;
};

void ReadUrlEncoded(Request& request) {
  Poco::URI fields;
  fields.setRawQuery(request.body);
  for (const auto& [key, value] : fields.getQueryParameters()) request.form[key] = value;
}

std::string ReadText(std::istream& in) {
  std::string text(kMaxTextBytes + 1, '\0');
  text.resize(in.read(text.data(), std::ssize(text)).gcount());
  return text;
}

}  // namespace

BodyReader::BodyReader(Request& request, BodyKind kind, std::int64_t max_form_bytes)
    : request_(request),
      kind_(kind),
      max_bytes_(kind == BodyKind::kAnyForm ? std::min(max_form_bytes, kMaxPicturesBytes)
                                            : max_form_bytes),
      announced_bytes_(ParseId(ValueOf(request.headers, "content-length")).value_or(0)) {
  const Poco::Net::MediaType type(ValueOf(request.headers, "content-type"));
  if (type.matches("multipart", "form-data")) boundary_ = type.parameters().get("boundary", "");
  if (!boundary_) max_bytes_ = kMaxTextBytes;
  if (kind != BodyKind::kAnyForm && (kind == BodyKind::kUploads) != boundary_.has_value()) {
    throw Refusal(
        415, "send {}",
        !boundary_ ? "a multipart form, as `curl -F file=@photo.jpg` does" : "JSON, not a form");
  }
  if (announced_bytes_ > max_bytes_) throw TooLong(max_bytes_);
}

bool BodyReader::has_body() const {
  return announced_bytes_ > 0 || request_.headers.contains("transfer-encoding");
}

void BodyReader::Read(std::istream& body, const Take& take) {
  CountedBytes bytes(body, max_bytes_, take);
  std::istream counted(&bytes);
  bool whole = false;
  try {
    if (boundary_) {
      ReadParts(counted);
    } else {
      request_.body = ReadText(counted);
      if (kind_ == BodyKind::kAnyForm) ReadUrlEncoded(request_);
    }
    // A form ends with a mark of its own, before its bytes run out.
    whole = boundary_ ? !bytes.ran_out() : !body.bad() && bytes.count() >= announced_bytes_;
  } catch (const Poco::Exception&) {
    whole = false;
  }
  if (bytes.count() > max_bytes_) throw TooLong(max_bytes_);
  if (!whole) throw Broken();
}

void BodyReader::ReadParts(std::istream& body) {
  Poco::Net::MultipartReader reader(body, boundary_.value_or(""));
  while (reader.hasNextPart()) {
    if (++parts_ > kMaxParts)
      throw Refusal(413, "a form has at most {} parts; send fewer files at once", kMaxParts);
    Poco::Net::MessageHeader head;
    reader.nextPart(head);
    std::string disposition;
    Poco::Net::NameValueCollection names;
    Poco::Net::MessageHeader::splitParameters(head.get("Content-Disposition", ""), disposition,
                                              names);
    const std::string name = names.get("name", "");
    if (name == "file" ||
        (kind_ == BodyKind::kAnyForm && (names.has("filename") || name.starts_with("image")))) {
      request_.uploads.push_back(SaveUpload(reader.stream(), names.get("filename", "")));
      continue;
    }
    if (name == "plan") {
      request_.plan = SaveUpload(reader.stream(), names.get("filename", "the plan"));
      continue;
    }
    request_.form[name] = ReadText(reader.stream());
    if (std::ssize(request_.form[name]) > kMaxTextBytes) {
      throw Refusal(413, "a field has at most {} bytes; send a file in the field \"file\"",
                    kMaxTextBytes);
    }
  }
}

Upload BodyReader::SaveUpload(std::istream& part, const std::string& file_name) {
  const std::string file =
      (folder_ ? *folder_ : folder_.emplace()).path() / fmt::format("{:03}", parts_);
  std::ofstream out(file, std::ios::binary);
  Poco::StreamCopier::copyStream64(part, out);
  out.close();
  if (!out) throw Refusal(507, "the server has no room for the upload; free some space on it");
  return {file_name.empty() ? "the file" : Printable(file_name.substr(0, kMaxFileNameBytes)), file};
}

}  // namespace facetally::http
