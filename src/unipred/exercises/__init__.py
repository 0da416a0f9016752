"""Checks for the coding exercises, one module a chapter."""
