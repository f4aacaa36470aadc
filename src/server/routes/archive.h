#pragma once

#include "facetally/archive.h"
#include "server/routes/json.h"

namespace facetally::api {

// The part of them that the query's `offset` and `limit` ask for, in its `format`.
Reply StretchesReply(Service& service, const Request& request,
                     const std::vector<Stretch>& stretches);

}  // namespace facetally::api
