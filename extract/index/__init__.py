"""The search index: one SQLite file, described in docs/search.md."""
