"""What a job does, inside a worker process: fetch, read, split, or hand a scan to the converter."""
