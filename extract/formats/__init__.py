"""Parsing that several plugins share. Any plugin may import these modules."""
