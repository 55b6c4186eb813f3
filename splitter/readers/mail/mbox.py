"""Mailboxes: mails in a row, each after a line such as `From ann@example.com Mon Mar  2 09:00:00 2026`."""

import re
from dataclasses import replace
from functools import partial
from itertools import pairwise

from splitter.document.limits import Budget
from splitter.document.model import Document
from splitter.readers.file import File
from splitter.readers.mail import eml
from splitter.readers.members import Bundle, Member

# Not every program escapes a `From ` in a body, so the time and a header must be there too.
_SEPARATOR = re.compile(rb"^From (?:\S* .*\d\d:\d\d.*|-? *\r?)\n(?=[\w.-]+:)", re.MULTILINE)
_ESCAPE = re.compile(rb"^>(?=>*From )", re.MULTILINE)


def read(file: File) -> Document:
    file = eml.as_sent(file)
    starts = [found.start() for found in _SEPARATOR.finditer(file.data)]
    if starts[:1] != [0]:
        starts.insert(0, 0)
    budget = file.budget or Budget(file.max_bytes)
    budget.spend(members=len(starts))
    bundle = Bundle("mbox", replace(file, budget=budget))
    for number, (start, end) in enumerate(pairwise([*starts, len(file.data)]), 1):
        name = f"mail {number}"
        if document := bundle.attempt(Member(name, partial(_read_mail, file.data[start:end]))):
            bundle.add(document, name, place={"file": None, "mail": number})
        file.progress(number / len(starts))
    return bundle.build()


def _read_mail(data: bytes, file: File) -> Document:
    return eml.read(replace(file, data=_ESCAPE.sub(b"", data)))
