"""`python -m facetally` is the `facetally` command."""

from _facetally_launch import main

main()
