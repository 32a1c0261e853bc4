"""Deciding what to read: arguments, folders and web sites, watched by hooks."""
