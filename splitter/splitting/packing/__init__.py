"""Units and boundaries in, pieces that fit out."""
