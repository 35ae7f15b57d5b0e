"""Delimited text and spreadsheets: from bytes to cells, and the rules that say what the cells mean."""
