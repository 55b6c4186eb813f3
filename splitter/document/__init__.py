"""What readers give and the engine takes: flat text, with lists of spans beside it."""
