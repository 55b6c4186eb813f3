"""What runs in the background of an instance, beside the way of a job, and the supervisor that restarts it."""
