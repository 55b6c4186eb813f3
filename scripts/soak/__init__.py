"""The soak: mixed jobs through two instances while they and their servers fail, and checks of what came back."""
