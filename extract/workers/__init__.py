"""Where files are read: in this process, in forked workers, or on a cluster."""
