"""The handler that splits: it fetches, reads and cuts, or hands a scan to the converter."""
