#pragma once

// Marks what the shared library offers. All else in it is hidden.
#define FACETALLY_API __attribute__((visibility("default")))
