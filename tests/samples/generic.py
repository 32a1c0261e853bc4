"""Samples for the plugins that read any file."""

SAMPLES = {name: lambda: [bytes(range(256))] for name in ("mime", "hash", "filename")}
