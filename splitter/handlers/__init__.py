"""What a task type does."""
