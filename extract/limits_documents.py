"""The limits of the document formats."""

from extract.limits import GB, KB, MB

# Documents

# Stray bytes before a PDF's header. With more, the file is not taken for a PDF.
PDF_JUNK_BYTES = 4 * KB
# One attachment or other stream of a PDF, packed or unpacked. A larger one is an error.
PDF_STREAM_BYTES = 512 * MB
# Bookmarks of a PDF that mark headings as hot text. Later headings are told by their size alone.
PDF_BOOKMARKS = 10_000
# Earlier revisions of a PDF whose properties --leaks shows. Later ones are only counted.
PDF_REVISIONS = 100
# Start of a PostScript file that is searched for XMP and pdfmarks. Later ones are not reported.
POSTSCRIPT_SETUP_BYTES = 2 * MB
# Start of a DVI file that is searched for the title and author. Later ones are not reported.
DVI_SPECIALS_BYTES = 256 * KB
# One pdfmark in a PostScript or DVI file. Entries before its last so many bytes are not reported.
PDFMARK_BYTES = 16 * KB
# One picture or object in an RTF document. A larger one is an error.
RTF_EMBEDDED_BYTES = 512 * MB
# Markup of one property, comment or field code in an RTF document. The rest is cut.
RTF_VALUE_BYTES = 1 * MB
# One stream of an object that is embedded in an OLE2 document. A larger one is an error.
OLE_OBJECT_STREAM_BYTES = 2 * GB
# A workbook that is protected with Excel's own password. A larger one is reported as encrypted.
PROTECTED_WORKBOOK_BYTES = 256 * MB
# Hash rounds of such a workbook (Office uses 100,000). With more, it is reported as encrypted.
PASSWORD_HASH_ROUNDS = 1_000_000
# Empty cells in a row between two filled ones. A longer run is printed as this many.
EMPTY_CELLS = 64
# Cells that --leaks quotes from a hidden sheet, or its hidden rows or columns. Then an ellipsis.
QUOTED_CELLS = 100
# Copies of a row or cell that an OpenDocument file marks as repeated. Further ones are left out.
ODF_REPEATS = 1000
# Text that such copies add to one file. Past that, each repeated row or cell is given once.
ODF_REPEATED_CHARACTERS = 16 * MB
# Spaces in a row in an OpenDocument file. A longer run is printed as this many.
ODF_SPACES = 100
# Pages of a PDF that a preview shows. It says how many more there are.
PREVIEW_PAGES = 20
# Sheets of a workbook that a preview shows. It says if there are more.
PREVIEW_SHEETS = 20
# Rows of a sheet that a preview shows. It says if there are more.
PREVIEW_ROWS = 200
# Columns of a sheet that a preview shows. It says if there are more.
PREVIEW_COLUMNS = 40
# Characters of a cell that a preview shows. A longer cell ends in an ellipsis.
PREVIEW_CELL_CHARACTERS = 300
