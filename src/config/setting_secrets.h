#pragma once

#include "util/json.h"

// The passwords in a saved setting go in, and never come out.
namespace facetally {

// Its keys as they may be shown, with *** for each secret. A `secret_path` is a webhook's.
Json WithoutSecrets(Json keys, bool secret_path);

// The keys as they were sent back, with each *** taken from the `earlier` ones. That is only done
// for the same address, or a secret could be sent to any host; otherwise it throws, with the key
// as the subject.
Json WithSecretsOf(const Json& earlier, Json keys, bool secret_path);

}  // namespace facetally
