"""What the instance asks of `split`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from pydantic import ValidationError

from splitter.document.errors import SplitError
from splitter.handlers.base import Handler, Preparation
from splitter.handlers.split import second_split
from splitter.handlers.step import no_source
from splitter.jobs.job import JobSpec
from splitter.jobs.messages import Answer, Submit, explain
from splitter.jobs.tokens import PLAIN_KIND
from splitter.settings import Settings
from splitter.splitting.rules.rulebook import RuleBook

QUICK_SOURCE_BYTES = 16 * 2**10


@dataclass(frozen=True, kw_only=True)
class Split(Handler):
    """Its `config` is the converter's URL."""

    rules: RuleBook
    tokenizers: list[str]
    is_a_guess: bool = False  # this instance has no slots for the type, so those that do may have a handler for it

    kind = PLAIN_KIND
    resumes_on_early_answer = True  # a converter may answer, and then fail to reply
    is_tried_at_boot = False

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        rules = RuleBook.load(settings.rules_dir) if settings.rules_dir else RuleBook.load()
        function = "splitter.handlers.split.work:split"
        return cls(function, settings.converter_url, rules=rules, tokenizers=settings.tokenizers)

    def check(self, job: Submit, task_type: str, earlier: Sequence[Handler]) -> Preparation:
        """The job keeps its rule as it reads now, whatever becomes of the file."""
        if not self.is_a_guess:
            if job.source is None:
                raise no_source(task_type)
            if self in earlier:
                raise second_split(task_type)
        plan = dict(self.rules.resolve(job.rule, job.options))
        if "tokenizer" in job.options and job.options["tokenizer"] not in self.tokenizers:
            allowed = ", ".join(self.tokenizers)
            raise SplitError("invalid_request", f"options.tokenizer: this service allows only: {allowed}")
        appendix = {"previous": plan.pop("previous")} if "previous" in plan else {}
        return Preparation(plan, appendix)

    def is_quick(self, spec: JobSpec, source: bytes) -> bool:
        """A short string with no pattern, tokenizer or processor."""
        is_plain = not (spec.plan.get("processors") or "pattern" in spec.plan or "tokenizer" in spec.plan)
        return is_plain and len(source) <= QUICK_SOURCE_BYTES and "text" in json.loads(source)

    @staticmethod
    def encode_answer(fields: object) -> bytes:
        try:
            return Answer.model_validate(fields).encode()
        except ValidationError as error:
            raise ValueError(explain(error)) from None
