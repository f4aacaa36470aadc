#include "server/routes/media_work.h"

#include <glib.h>

#include <fstream>

#include "util/text.h"

namespace facetally::api {
namespace {

constexpr std::chrono::minutes kLongestWait(1);
constexpr double kLongestWorkS = 600;
constexpr std::int64_t kPieceBytes = 2 << 20;

std::string NextPiece(std::istream& file, std::int64_t most) {
  std::string piece(std::min(most, kPieceBytes), '\0');
  piece.resize(file.read(piece.data(), std::ssize(piece)).gcount());
  return piece;
}

}  // namespace

void InTurn(Service& service, const std::function<void(const Monitor&)>& work) {
  if (!service.reading_uploads.try_acquire_for(kLongestWait))
    throw Refusal(503, "other uploads are being read; try again soon");
  const std::shared_ptr<void> turn(nullptr,
                                   [&](void* /*nothing*/) { service.reading_uploads.release(); });
  const auto keep_deadline = [watch = Stopwatch()](const std::string& /*stage*/, double /*done*/,
                                                   double /*total*/) {
    if (watch.seconds() > kLongestWorkS)
      throw Refusal(413, "that took over {:g} s to read; send a shorter clip", kLongestWorkS);
  };
  work({service.closing.get_token(), keep_deadline});
}

std::string FileNameOf(const std::string& title, const std::string& ending) {
  constexpr std::size_t kLongestBytes = 180;
  std::string name = Printable(title);
  std::ranges::replace_if(
      name,
      [](char c) { return std::string_view(R"(/\:*?"<>|)").find(c) != std::string_view::npos; },
      '_');
  const char* whole = nullptr;  // Letters.
  g_utf8_validate_len(name.c_str(), std::min(name.size(), kLongestBytes), &whole);
  name.resize(whole - name.c_str());
  return (name.starts_with('.') ? "_" : "") + name + ending;
}

void RequireOneUpload(const Request& request) {
  if (request.uploads.size() > 1) throw Refusal(400, "send one file at a time");
}

std::string Reworded(std::string message, const Request& request) {
  for (const http::Upload& upload : request.uploads)
    message = Replaced(message, upload.file, upload.name);
  return request.plan ? Replaced(message, request.plan->file, request.plan->name) : message;
}

void ReadUploads(Service& service, const Request& request,
                 const std::function<void(const std::vector<Media>&, const Monitor&)>& read) {
  if (request.uploads.empty()) throw Refusal(400, R"(send a clip or a photo in the field "file")");
  std::vector<Media> files;
  files.reserve(request.uploads.size());
  for (const http::Upload& upload : request.uploads)
    files.push_back({.source = upload.file, .label = "upload:" + upload.name});
  try {
    InTurn(service, [&](const Monitor& monitor) { read(files, monitor); });
  } catch (const SeveralFaces& error) {
    throw SeveralFaces({error.kind(), Reworded(error.what(), request)}, error.choices());
  } catch (const Error& error) {
    throw Error(error.kind(), Reworded(error.what(), request), error.subjects());
  }
}

Reply FileReply(const std::string& file, const std::string& type, std::shared_ptr<void> owner,
                const std::string& range) {
  const auto in = std::make_shared<std::ifstream>(file, std::ios::binary | std::ios::ate);
  const std::int64_t size = in->tellg();
  if (size < 0) throw Refusal(404, "that file cannot be read any more");
  const std::string_view unit = "bytes=";
  const std::size_t dash = range.find('-');
  const std::optional<std::int64_t> first =
      range.starts_with(unit) && dash != std::string::npos
          ? http::ParseId(range.substr(unit.size(), dash - unit.size()))
          : std::nullopt;
  in->seekg(first.value_or(0));
  if (!first) {
    return {200,
            type,
            "",
            {{"Content-Length", std::to_string(size)}},
            [in, owner = std::move(owner)]() -> std::optional<std::string> {
              std::string piece = NextPiece(*in, kPieceBytes);
              return piece.empty() ? std::nullopt : std::optional(std::move(piece));
            }};
  }
  // A player asks again for what follows, so one that is paused holds no thread.
  const std::int64_t last =
      std::min(size - 1, http::ParseId(range.substr(dash + 1)).value_or(size));
  if (last < *first)
    throw Refusal(416, "the file has {} bytes", size)
        .With("Content-Range", fmt::format("bytes */{}", size));
  const std::string piece = NextPiece(*in, last - *first + 1);
  return {206,
          type,
          piece,
          {{"Accept-Ranges", "bytes"},
           {"Content-Range",
            fmt::format("bytes {}-{}/{}", *first, *first + std::ssize(piece) - 1, size)}}};
}

}  // namespace facetally::api
