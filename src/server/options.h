#pragma once

#include <string>

namespace facetally {

struct ServerOptions {
  std::string token;  // Empty for none, which only loopback allows.
  int max_upload_mb = 500;
  double sighting_days = 7;  // 0 keeps none.
  int max_sightings = 5000;
};

}  // namespace facetally
