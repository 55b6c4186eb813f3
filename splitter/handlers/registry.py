"""Which handler runs each task type."""

from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import entry_points

from splitter.handlers.base import Handler
from splitter.handlers.embed.handler import Embed
from splitter.handlers.split.handler import Split
from splitter.jobs.tokens import Token
from splitter.settings import Settings

GROUP = "splitter.handlers"

# Besides `split`. Each gives None unless the settings that it needs are set.
BUILT_IN: dict[str, Callable[[Settings], Handler | None]] = {"embed": Embed.from_settings}


def find_handlers(settings: Settings) -> dict[str, Handler]:
    """By task type. A plug-in comes before a built-in handler of its name, and a type that has neither splits."""
    split = Split.from_settings(settings)
    named = {"split": split} | {name: make(settings) for name, make in BUILT_IN.items()}
    named |= {point.name: Handler(f"{point.module}:{point.attr or ''}") for point in entry_points(group=GROUP)}
    return {
        task_type: named.get(task_type) or (split if slots else replace(split, is_a_guess=True))
        for task_type, slots in settings.capacity.items()
    }


def issuer_of(token: Token) -> type[Handler]:
    return Split if token.kind == Split.kind else Handler
