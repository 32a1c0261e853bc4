"""Readers of the cells of each kind of Excel workbook, and the layout of any sheet's rows."""
