#pragma once

#include <functional>
#include <memory>

#include "facetally/archive.h"
#include "server/routes/json.h"

// For the routes that decode or send media.
namespace facetally::api {

// Runs it when a turn is free, with a monitor that stops it when the server does, or when it takes
// too long.
void InTurn(Service& service, const std::function<void(const Monitor&)>& work);

// The same for a request's uploads. Its errors have the client's own names for the files.
void ReadUploads(Service& service, const Request& request,
                 const std::function<void(const std::vector<Media>&, const Monitor&)>& read);
void RequireOneUpload(const Request& request);
std::string Reworded(std::string message, const Request& request);

// The answer to a request that has started a task.
inline Reply Started(Service& service, std::int64_t task) {
  return JsonReply(service.tasks.StatusOf(task), 202);
}
// A text as the name of a file, with that ending.
std::string FileNameOf(const std::string& title, const std::string& ending);

// Sends a file piece by piece, and keeps its `owner` until that is done. `range` is the request's
// header of that name.
Reply FileReply(const std::string& file, const std::string& type, std::shared_ptr<void> owner,
                const std::string& range = "");

}  // namespace facetally::api
