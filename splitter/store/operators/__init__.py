"""What operators ask and do, for the commands, the dashboard and the metrics. No job waits on any of it."""
