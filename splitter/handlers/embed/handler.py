"""What the instance asks of `embed`."""

from collections.abc import Sequence
from typing import Self

from splitter.handlers.base import Handler
from splitter.handlers.embed import Embedder, no_chunks
from splitter.handlers.split.handler import Split
from splitter.jobs.messages import Submit
from splitter.settings import Settings


class Embed(Handler):
    """Its `config` is an `Embedder`."""

    is_tried_at_boot = False

    @classmethod
    def from_settings(cls, settings: Settings) -> Self | None:
        if not settings.embedder_url:
            return None
        embedder = Embedder(
            settings.embedder_url, settings.embedder_model, settings.embedder_key, settings.embedder_batch
        )
        return cls("splitter.handlers.embed.work:embed", embedder)

    def check(self, job: Submit, task_type: str, earlier: Sequence[Handler]) -> None:
        if not any(isinstance(handler, Split) for handler in earlier):
            raise no_chunks(task_type)
