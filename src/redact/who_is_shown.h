#pragma once

#include <functional>

#include "recognition/decision.h"

namespace facetally {

// Whose faces may be shown. That takes more proof than a name does.
struct WhoIsShown {
  std::function<bool(PersonId)> person;
  bool strangers = false;

  bool MayShow(const Decision& decision) const {
    return decision.surely_named() ? person(decision.person())
                                   : strangers && decision.surely_stranger();
  }
};

}  // namespace facetally
