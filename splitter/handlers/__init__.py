"""Write the work of a task type. docs/handlers.md has the rest.

# [project.entry-points."splitter.handlers"]
# count = "my_package:count"
def count(step: Step) -> object:
    return {"chunks": len(step.chunks or [])}
"""

from splitter.handlers.step import Snooze, Step, Suspend

__all__ = ["Snooze", "Step", "Suspend"]
