"""Finds sentences of a human language in bytes of any format."""
