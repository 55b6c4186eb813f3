"""The service's benchmark: one module for each part, and those that they share."""
