"""Every limit, in one place. `docs/limits.md` is generated from this file."""

KB = 1 << 10
MB = 1 << 20
GB = 1 << 30

# Seconds that one plugin may spend on one file without progress (--timeout).
TIMEOUT_SECONDS = 30
# Memory of one worker process. A plugin that needs more fails on that file.
WORKER_BYTES = 4 * GB
# Crashes and time-outs in one file, children included, before the file is given up.
WORKER_DEATHS = 20

# Keywords in one record.
KEYWORDS = 1_000_000
# Characters in one value. A longer value is cut, and ends in an ellipsis.
VALUE_CHARACTERS = 100_000
# One block of properties or one picture that is unpacked into memory.
BLOCK_BYTES = 64 * MB
# Levels of nesting in a format's own structure: boxes, groups, directories, MIME parts.
NESTING = 100
# Content of a gzip, bzip2 or xz file that is unpacked to describe it. A tar is listed whole.
UNWRAPPED_BYTES = 16 * MB

# Characters of body text or -B sentences held for one record (--json, filters, the index).
COLLECTED_CHARACTERS = 256 * MB

# Levels of files inside files.
CHILD_DEPTH = 16
# Children of one file, at all levels together.
CHILD_COUNT = 1_000_000
# Unpacked size of one child.
CHILD_BYTES = 8 * GB
# Unpacked size of all children of one file that is always allowed.
UNPACKED_BYTES = 1 * GB
# Past that, the children may together be this many times the size of the file.
UNPACKED_RATIO = 200

# Pixels of a picture that is decoded for a thumbnail or a preview.
DECODED_PIXELS = 250_000_000
# Characters of body text shown in a preview.
PREVIEW_CHARACTERS = 200_000
# Size of all parts of one file's preview.
PREVIEW_BYTES = 64 * MB

# Links followed from the URL that was given, one after another (--depth).
WEB_DEPTH = 20
# Addresses requested in one crawl of a site.
WEB_ADDRESSES = 100_000
# Size of one downloaded document.
WEB_BYTES = 2 * GB
# Seconds for one whole download.
WEB_SECONDS = 900
# Seconds between two requests of a crawl, unless robots.txt asks for more (--delay).
WEB_DELAY_SECONDS = 0.1
# Redirects followed for one address.
WEB_REDIRECTS = 10

# Seconds to wait for a Dask scheduler to answer.
SCHEDULER_SECONDS = 3
# Results that one cluster task returns. A file with more is read on the local machine.
CLUSTER_RESULT_BYTES = 64 * MB


def unpacked_allowance(file_size: int) -> int:
    """Return how many bytes a file of this size may unpack to."""
    return max(UNPACKED_BYTES, file_size * UNPACKED_RATIO)
