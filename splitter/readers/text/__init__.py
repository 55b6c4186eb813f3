"""Formats whose text stays as it was written, or nearly."""
