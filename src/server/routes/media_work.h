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

// The part of the stretches that the query's `offset` and `limit` ask for, in its `format`.
Reply StretchesReply(Service& service, const Request& request,
                     const std::vector<Stretch>& stretches);

// Sends a file piece by piece, and keeps its `owner` until that is done. `range` is the request's
// header of that name.
Reply FileReply(const std::string& file, const std::string& type, std::shared_ptr<void> owner,
                const std::string& range = "");

}  // namespace facetally::api
