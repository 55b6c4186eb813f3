"""The ways to lay out a document. A rule file picks one with `method`."""

from collections.abc import Callable
from typing import NamedTuple

from splitter.document.model import Document
from splitter.splitting.methods import basic, code, headings, legal, members, questions, tables, topics
from splitter.splitting.methods.layout import Layout
from splitter.splitting.rules.plan import Plan


class Method(NamedTuple):
    lay_out: Callable[[Document, Plan], Layout]
    requires: tuple[str, ...] = ()  # the keys of the plan that it cannot do without


def _by_heading(document: Document, plan: Plan) -> Layout:
    """`legal` has no method of its own, because the first release must be able to run its plans."""
    if "labels" not in plan:
        return headings.lay_out(document, plan)
    return members.lay_out(document, plan) if document.names else legal.lay_out(document, plan)


METHODS = {
    "recursive": Method(basic.recursive),
    "sentence": Method(basic.sentence),
    "fixed": Method(basic.fixed),
    "topic": Method(topics.lay_out),
    "table": Method(tables.lay_out),
    "code": Method(code.lay_out),
    "paragraph": Method(basic.paragraph),
    "page": Method(basic.page),
    "delimiter": Method(basic.delimiter, ("delimiter",)),
    "regex": Method(basic.regex, ("pattern",)),
    "heading": Method(_by_heading),
    "qa": Method(questions.lay_out, ("question", "answer", "question_column", "answer_column")),
}
