#include "server/routes/media_work.h"

namespace facetally::api {
namespace {

Reply GetTask(Service& service, const Request& request) {
  return JsonReply(service.tasks.StatusOf(request.ids.front()));
}

Reply DeleteTask(Service& service, const Request& request) {
  service.tasks.Remove(request.ids.front());
  return NoContent();
}

Reply GetTaskResult(Service& service, const Request& request) {
  auto [file, folder] = service.tasks.ResultOf(request.ids.front());
  const std::map<std::string, std::string> types{
      {".json", kJson}, {".jpg", "image/jpeg"}, {".mp4", "video/mp4"}};
  Reply reply = FileReply(file, types.at(file.extension()), std::move(folder),
                          http::ValueOf(request.headers, "range"));
  reply.headers.merge(SavedAs(file.filename()));
  return reply;
}

}  // namespace
}  // namespace facetally::api

std::vector<facetally::Route> facetally::TaskRoutes() {
  return {{"GET", "/api/tasks/{id}", api::GetTask},
          {"DELETE", "/api/tasks/{id}", api::DeleteTask},
          {"GET", "/api/tasks/{id}/result", api::GetTaskResult}};
}
