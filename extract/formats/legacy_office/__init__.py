"""The binary formats of Microsoft Office and its contemporaries, most of them in OLE2 files."""
