"""Which handler runs each task type."""

from splitter.handlers.base import Handler
from splitter.handlers.split.handler import Split
from splitter.settings import Settings


def find_handlers(settings: Settings) -> dict[str, Handler]:
    """By task type."""
    return dict.fromkeys(settings.capacity, Split.from_settings(settings))
