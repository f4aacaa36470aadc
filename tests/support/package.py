"""The Python package of the build under test."""

import sys

import pytest
from harness import PROGRAM

PACKAGE = PROGRAM.parent / "python"
if not list(PACKAGE.glob("facetally/_native*.so")):
    pytest.skip("the sanitizers' builds have no Python module", allow_module_level=True)
sys.path.insert(0, str(PACKAGE))
import facetally  # noqa: E402, F401
