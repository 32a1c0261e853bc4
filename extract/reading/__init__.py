"""Reading one file: identify it, run its plugins, descend into its children."""
