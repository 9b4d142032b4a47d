"""A report as a file, its references for a reference manager, and its table for a spreadsheet."""
