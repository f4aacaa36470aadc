"""The Python package of the build under test."""

import pytest
from harness import PACKAGE

if not list(PACKAGE.glob("facetally/_native*.so")):
    pytest.skip("the sanitizers' builds have no Python module", allow_module_level=True)
import facetally  # noqa: E402, F401
