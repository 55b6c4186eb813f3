"""The other systems. Their workers run in an environment of their own."""
