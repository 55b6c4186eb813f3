"""Worker processes: their pool, the instance's end, the worker's own end, and what the two say to each other."""
