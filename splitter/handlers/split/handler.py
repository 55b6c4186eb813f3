"""What the instance asks of `split`."""

import json
from dataclasses import dataclass
from typing import Self

from splitter.document.errors import SplitError
from splitter.handlers.base import Handler
from splitter.jobs.job import JobSpec
from splitter.jobs.messages import Submit
from splitter.settings import Settings
from splitter.splitting.rules.plan import Plan
from splitter.splitting.rules.rulebook import RuleBook

QUICK_SOURCE_BYTES = 16 * 2**10


@dataclass(frozen=True, kw_only=True)
class Split(Handler):
    rules: RuleBook
    tokenizers: list[str]

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        rules = RuleBook.load(settings.rules_dir) if settings.rules_dir else RuleBook.load()
        return cls("split", "splitter.handlers.split.work:split", rules=rules, tokenizers=settings.tokenizers)

    def check(self, job: Submit) -> Plan:
        """The job keeps its rule as it reads now, whatever becomes of the file."""
        plan = self.rules.resolve(job.rule, job.options)
        if "tokenizer" in job.options and job.options["tokenizer"] not in self.tokenizers:
            allowed = ", ".join(self.tokenizers)
            raise SplitError("invalid_request", f"options.tokenizer: this service allows only: {allowed}")
        return plan

    def is_quick(self, spec: JobSpec, source: bytes) -> bool:
        """A short string with no pattern, tokenizer or processor."""
        is_plain = not (spec.plan["processors"] or "pattern" in spec.plan or "tokenizer" in spec.plan)
        return is_plain and len(source) <= QUICK_SOURCE_BYTES and "text" in json.loads(source)
