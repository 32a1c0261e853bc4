"""Readers of the cells of each kind of workbook. `extract.formats.sheets` is their front."""
