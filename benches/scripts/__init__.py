"""Tests of the Python interpreter against CPython. A package, so that its `fuzz` is not the one a folder up."""
