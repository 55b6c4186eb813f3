"""Steps that rewrite the text before it is cut, or choose among its chunks."""
