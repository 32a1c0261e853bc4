"""The search index: one SQLite file, described in docs/index-format.md."""
