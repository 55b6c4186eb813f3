"""Where text may be cut, from a heading down to a grapheme."""
