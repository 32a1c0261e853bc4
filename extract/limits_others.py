"""Limits in pictures, archives, fonts, web pages, mail, plain text, audio and video."""

from extract.limits import GB, KB, MB

# Markers before a JPEG picture's pixels. A file with more is reported as damaged.
JPEG_MARKERS = 500_000
# Tags in one TIFF or Exif directory. Later ones are skipped.
TIFF_TAGS = 4096
# Pictures appended to a JPEG photo whose Exif data --leaks reads. With more, it says so.
APPENDED_PICTURES = 256
# Longer side of a thumbnail, in pixels. A larger `size` is refused.
THUMBNAIL_SIDE = 4096

# Characters in the path of a folder on a disc image. A longer one is reported as damage.
DISC_PATH_CHARACTERS = 4 * KB
# Name of a member of an ar archive. A longer one is cut.
AR_NAME_BYTES = 4 * KB
# Header of a gzip file. A name or a comment that ends past it is not shown.
GZIP_HEADER_BYTES = 256 * KB
# Fonts in one collection. A collection with more is refused.
COLLECTION_FONTS = 1000
# One table of notes, comments or needed libraries in an ELF file. The rest is skipped.
ELF_TABLE_BYTES = 1 * MB
# One name or search path in an ELF file. A longer one is reported as damage.
ELF_STRING_BYTES = 32 * KB

# Comments and declarations before the first element of markup. With more, it is read as text.
PROLOG_BYTES = 64 * KB
# Head of a web page. Properties that come after this many bytes are not shown.
HTML_HEAD_BYTES = 16 * MB
# Start of an SVG drawing that is searched for its properties. A larger one is previewed as text.
SVG_BYTES = 4 * MB
# Start of a manual page in which its title line is looked for. Without one, it is read as text.
MANUAL_HEAD_BYTES = 32 * KB
# Characters in a string or a name that a manual page defines. A longer one is cut.
MANUAL_STRING_CHARACTERS = 200
# Size of a text file whose lines, words and characters are counted. A larger one has no counts.
COUNTED_TEXT_BYTES = 1 * MB

# Header of a mail message or of one of its parts. A message with a longer one is refused.
MAIL_HEADER_BYTES = 1 * MB
# One Content- field of a mail header, with its file name. A longer one is cut.
MAIL_CONTENT_FIELD_BYTES = 4 * KB
# Parts side by side in a mail message. A message with more is refused.
MAIL_PARTS = 10_000

# ID3 tags, one after another, before an audio stream. Later ones are skipped.
ID3_TAGS = 16
# Frames of an ID3 tag times the bytes that follow each. A tag with more is refused.
ID3_FRAMES_TIMES_BYTES = 8 * GB
# Gap between an ID3 tag and the first audio frame. Past it, no stream is reported.
ID3_GAP_BYTES = 1 * MB
# MP3 or AAC without an index whose frames are all timed. A longer stream's duration is estimated.
TIMED_AUDIO_BYTES = 8 * MB
# Metadata blocks of a FLAC file. Later ones are skipped.
FLAC_BLOCKS = 10_000
# Streams side by side in an Ogg file. Later ones are skipped.
OGG_STREAMS = 64
# End of an Ogg file in which its last page is looked for. Without one, it has no duration.
OGG_TAIL_BYTES = 1 * MB
# Chapters of an MP4 or QuickTime file. Later ones are skipped.
MP4_CHAPTERS = 10_000
# Title of one such chapter. A longer one is cut.
CHAPTER_TITLE_BYTES = 1 * KB
# Part of a Matroska file that is read to describe its streams. What it lacks is not shown.
MATROSKA_SEARCH_BYTES = 16 * MB
# Rows that are played to time a tracker module. A longer song has an error, and no duration.
TRACKER_ROWS = 250_000
