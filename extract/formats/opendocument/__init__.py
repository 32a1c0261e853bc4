"""OpenDocument (OASIS), zipped or flat, and its forerunner, the format of OpenOffice.org 1."""
