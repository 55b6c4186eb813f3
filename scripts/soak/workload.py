"""The jobs of a soak, each with the outcome that it must have."""

import base64
import random
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any

from splitter.jobs.batch import PAGE_FILES

BUSINESSES = ("crm", "legal", "search", "archive")
LATE_BUSINESS = "archive"  # binds its queue halfway through, so that its results are held across faults
WITNESS_LANE = "witness"
REVIEW_LANE = "review"
RETRIES = 10  # more than the faults can spend on one job
LARGE_PARAGRAPHS = 1500  # about 1 MB of text, and a result of two or three parts
PROSE = "The tenant pays the rent on the first day. 承租人应当按月支付租金。 Late rent bears interest 📈 at 4%. " * 12


class Kind(Enum):
    INLINE = auto()
    ENCODED = auto()
    DOWNLOADED = auto()
    LARGE_INLINE = auto()
    LARGE_DOWNLOADED = auto()
    FLAKY = auto()  # its source answers 503 at first
    CUT_OFF = auto()  # its first download breaks off
    SCAN_BY_HTTP = auto()
    SCAN_BY_MESSAGE = auto()
    SCAN_ANSWERED_EARLY = auto()  # before the converter's own reply
    SCAN_POSTPONED = auto()  # by a 429
    SCAN_FORGOTTEN = auto()  # until the converter is asked again
    SCAN_ILLEGIBLE = auto()
    CANCELLED_AHEAD = auto()
    CANCELLED_BEHIND = auto()
    CANCELLED_IN_A_RACE = auto()
    SENT_TWICE = auto()
    SENT_AGAIN = auto()  # after its result
    ID_REUSED = auto()
    MISSING = auto()
    BLANK = auto()
    ALTERED = auto()
    UNAVAILABLE = auto()
    HUNG = auto()
    UNKNOWN_RULE = auto()
    UNKNOWN_FIELD = auto()
    FORBIDDEN = auto()
    REVIEWED = auto()  # a step before its split and one after, each of which snoozes and suspends
    FOLDER = auto()
    ITEMS = auto()
    MANY_ITEMS = auto()
    CANCELLED_ITEMS = auto()  # once one of them has a result
    IN_A_FOLDER = auto()
    HELD_UP = auto()  # retries until its batch is cancelled
    WITNESS = auto()  # runs for as long as a fault lasts


# Jobs in 10,000. Those that cost a worker or megabytes are rare.
MIX = dict.fromkeys(Kind, 100) | {
    Kind.INLINE: 4387,
    Kind.ENCODED: 1000,
    Kind.DOWNLOADED: 2000,
    Kind.LARGE_INLINE: 20,
    Kind.LARGE_DOWNLOADED: 30,
    Kind.FLAKY: 200,
    Kind.SCAN_BY_HTTP: 200,
    Kind.SCAN_BY_MESSAGE: 200,
    Kind.CANCELLED_AHEAD: 30,
    Kind.CANCELLED_BEHIND: 30,
    Kind.HUNG: 10,
    Kind.FOLDER: 30,
    Kind.ITEMS: 30,
    Kind.MANY_ITEMS: 3,
    Kind.CANCELLED_ITEMS: 30,
}
del MIX[Kind.WITNESS], MIX[Kind.IN_A_FOLDER], MIX[Kind.HELD_UP]

# The files of each kind of batch.
FILES = {
    Kind.FOLDER: [Kind.IN_A_FOLDER] * 8,
    Kind.ITEMS: [Kind.INLINE, Kind.ENCODED, Kind.FLAKY, Kind.SCAN_BY_HTTP, Kind.MISSING, Kind.BLANK],
    Kind.MANY_ITEMS: [Kind.INLINE] * (PAGE_FILES + 10),
    Kind.CANCELLED_ITEMS: [Kind.INLINE, Kind.HELD_UP, Kind.HELD_UP],
}

SCANS = {kind for kind in Kind if kind.name.startswith("SCAN")}
ENDLESS = {Kind.CANCELLED_AHEAD, Kind.CANCELLED_BEHIND, Kind.HUNG}  # their source never answers
FOLLOWED_UP = {Kind.SENT_AGAIN, Kind.ID_REUSED, Kind.CANCELLED_ITEMS}
FETCHED = {
    *(Kind.DOWNLOADED, Kind.LARGE_DOWNLOADED, Kind.FLAKY, Kind.CUT_OFF, Kind.MISSING, Kind.UNAVAILABLE, Kind.WITNESS),
    Kind.HELD_UP,
    *SCANS,
    *ENDLESS,
}

# A status or an error code. A job with few retries may lose its last to a fault.
OUTCOMES = {
    Kind.SCAN_ILLEGIBLE: {"converter_failed"},
    Kind.CANCELLED_AHEAD: {"cancelled"},
    Kind.CANCELLED_BEHIND: {"cancelled"},
    Kind.CANCELLED_IN_A_RACE: {"cancelled", "succeeded"},
    Kind.CANCELLED_ITEMS: {"cancelled"},
    Kind.HELD_UP: {"cancelled"},
    Kind.MISSING: {"source_not_found"},
    Kind.BLANK: {"empty"},
    Kind.ALTERED: {"checksum_mismatch"},
    Kind.UNAVAILABLE: {"source_unavailable", "worker_crashed"},
    Kind.HUNG: {"timeout", "worker_crashed"},
}
REJECTIONS = {
    Kind.ID_REUSED: "duplicate_job_id",
    Kind.UNKNOWN_RULE: "unknown_rule",
    Kind.UNKNOWN_FIELD: "invalid_request",
    Kind.FORBIDDEN: "source_not_allowed",
}
FIELDS: dict[Kind, dict[str, Any]] = {
    Kind.BLANK: {"source": {"text": " \n"}},
    Kind.ALTERED: {"source": {"text": "Altered.", "sha256": "0" * 64}},
    Kind.UNAVAILABLE: {"max_retries": 1},
    Kind.HUNG: {"max_retries": 0, "timeout_s": 0.2},
    Kind.CANCELLED_ITEMS: {"max_retries": 1000},
    Kind.UNKNOWN_RULE: {"rule": "nonesuch"},
    Kind.UNKNOWN_FIELD: {"colour": "red"},
    Kind.FORBIDDEN: {"source": {"url": "file:///nonesuch/a.txt"}},
}


@dataclass(frozen=True)
class Job:
    id: str
    kind: Kind
    business: str = BUSINESSES[0]
    length: int = 3  # in paragraphs
    fields: dict[str, Any] = field(default_factory=dict)
    batch: str | None = None

    @property
    def files(self) -> list["Job"]:
        """The jobs that it starts, if it is a batch."""
        kinds = enumerate(FILES.get(self.kind, []))
        return [Job(f"{self.id}/{n}.txt", kind, self.business, self.length, self.fields, self.id) for n, kind in kinds]

    @property
    def verdicts(self) -> list[str]:
        """What the reviewer answers to each of its steps that asks."""
        return [f"{self.id} {round} is approved" for round in (1, 2) if self.kind is Kind.REVIEWED]

    @property
    def paragraphs(self) -> list[str]:
        """Each must come back as one chunk. They name their job, so that no other's text can pass for them."""
        return [f"Part {n} of {self.id} says: {PROSE[: 300 + n * 37 % 400]} End." for n in range(self.length)]

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)

    @property
    def rejection(self) -> str | None:
        return REJECTIONS.get(self.kind)

    @property
    def outcomes(self) -> set[str]:
        """How it may end. Empty if it must never be stored."""
        if self.rejection and self.kind is not Kind.ID_REUSED:
            return set()
        return OUTCOMES.get(self.kind, {"succeeded"})

    def submit(self, outside_url: str, inbox: Path) -> dict[str, Any]:
        usual = {"rule": "paragraph", "max_retries": RETRIES, "metadata": {"for": self.id}}
        address = {"business": self.business, "job_id": self.id}
        steps = _review_steps(f"{outside_url}/review") if self.kind is Kind.REVIEWED else {}
        source = {"source": self._source(outside_url, inbox)}
        return address | usual | source | self.fields | steps | FIELDS.get(self.kind, {})

    def _source(self, outside_url: str, inbox: Path) -> dict[str, Any]:
        if self.kind is Kind.FOLDER:
            return {"folder": (inbox / self.id).as_uri()}
        if self.kind in FILES:
            sources = {Path(file.id).name: file.submit(outside_url, inbox)["source"] for file in self.files}
            return {"items": [{"name": name} | source for name, source in sources.items()]}
        if self.kind in FETCHED:
            return {"url": f"{outside_url}/sources/{self.id}"}
        if self.kind is Kind.ENCODED:
            return {"base64": base64.b64encode(self.text.encode()).decode(), "filename": "lease.txt"}
        return {"text": self.text}


def _review_steps(url: str) -> dict[str, Any]:
    first, last = ({"task_type": REVIEW_LANE, "input": {"round": round, "ask": url}} for round in (1, 2))
    return first | {"then": [{"task_type": "split"}, last]}


def plan_jobs(rng: random.Random, count: int) -> list[Job]:
    """Has every kind, however small the count."""
    kinds = [*MIX, *rng.choices(list(MIX), list(MIX.values()), k=count - len(MIX))]
    rng.shuffle(kinds)
    return [_plan_job(rng, f"job-{number}", kind) for number, kind in enumerate(kinds)]


def plan_witness(name: str, max_retries: int) -> Job:
    return Job(name, Kind.WITNESS, fields={"task_type": WITNESS_LANE, "max_retries": max_retries})


def _plan_job(rng: random.Random, name: str, kind: Kind) -> Job:
    is_large = kind in (Kind.LARGE_INLINE, Kind.LARGE_DOWNLOADED)
    fields = {
        "task_type": "bulk" if is_large or rng.random() < 0.1 else "split",
        "priority": rng.randrange(10),
        "progress": rng.random() < 0.05,
        "include_text": rng.random() < 0.5,
    }
    return Job(name, kind, rng.choice(BUSINESSES), LARGE_PARAGRAPHS if is_large else rng.randint(1, 8), fields)
