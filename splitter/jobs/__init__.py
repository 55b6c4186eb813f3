"""The vocabulary of jobs, with no I/O: messages, the state machine, retries and results."""
