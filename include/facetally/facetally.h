#pragma once

// All of the library. docs/library.md is its manual.

#include "facetally/engine.h"
#include "facetally/error.h"
#include "facetally/face.h"
#include "facetally/log.h"
#include "facetally/types.h"
#include "facetally/video.h"
