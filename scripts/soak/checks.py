"""What must hold of a soak's record. Each check yields a line for each breach."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

from splitter.jobs.job import ENDED

from .record import Delivery, Fault, Record, Stored
from .workload import Job, Kind

MiB = 2**20
MAX_GROWTH_BYTES = 8 * MiB  # large results move the allocator's level by up to 6 MiB either way
OUTAGES = {Fault.KILL_DATABASE, Fault.KILL_BROKER, Fault.READ_ONLY, Fault.LOCK, Fault.BLACK_HOLE}

Part = dict[str, Any]


def whole_results(deliveries: list[Delivery]) -> dict[int, list[Part]]:
    """By revision, those whose parts have all come, in order and without repeats."""
    revisions: defaultdict[int, dict[int, Part]] = defaultdict(dict)
    for delivery in deliveries:
        revisions[delivery.body["revision"]].setdefault(delivery.body["part"], delivery.body)
    return {
        revision: [parts[number] for number in sorted(parts)]
        for revision, parts in revisions.items()
        if all(sorted(parts) == list(range(1, part["parts"] + 1)) for part in parts.values())
    }


def outcome_of(part: Part) -> str:
    return str(part["error"]["code"] if part["error"] else part["status"])


def unanswered(record: Record) -> Iterator[str]:
    for job in record.confirmed.values():
        deliveries = record.deliveries.get(job.id, [])
        revisions = whole_results(deliveries)
        if job.outcomes and not any(revisions):
            yield f"{_name(job)} has no whole result"
        elif job.rejection and 0 not in revisions:
            yield f"{_name(job)} has no rejection"
        elif job.kind is Kind.SENT_AGAIN and len(deliveries) < 2:
            yield f"{_name(job)} was not answered a second time"


def wrong_results(record: Record) -> Iterator[str]:
    for job_id in record.deliveries.keys() - record.confirmed.keys():
        yield f"{job_id} has a result, and was never confirmed"
    for job in record.confirmed.values():
        deliveries = record.deliveries.get(job.id, [])
        addresses = [(sent.queue_of, *map(sent.body.get, ("business", "batch", "metadata"))) for sent in deliveries]
        own = job.business, job.business, job.batch, {"for": job.batch or job.id}
        if any(address != own for address in addresses):
            yield f"{_name(job)} has a part with another's queue, business, batch or metadata"
        for revision, parts in whole_results(deliveries).items():
            outcomes = {outcome_of(part) for part in parts}
            if len(outcomes) > 1 or not outcomes <= (job.outcomes if revision else {job.rejection}):
                yield f"{_name(job)} ended as {', '.join(sorted(outcomes))} in revision {revision}"
            elif outcomes == {"succeeded"}:
                yield from _wrong_summary(job, parts[0]) if job.files else _wrong_content(job, parts)


def second_results(record: Record) -> Iterator[str]:
    """A submit that comes twice, as any may, runs a failed job afresh and earns a rejection of its own. No more."""
    for job_id, deliveries in record.deliveries.items():
        firsts: dict[tuple[int, int], Delivery] = {}
        for delivery in deliveries:
            revision, number = delivery.body["revision"], delivery.body["part"]
            first = firsts.setdefault((revision, number), delivery)
            if first.body != delivery.body or (revision and first.message_id != delivery.message_id):
                yield f"{job_id} has two different parts {number} in revision {revision}"
        latest = max(revision for revision, _ in firsts)
        if any(0 < revision < latest and first.body["status"] != "failed" for (revision, _), first in firsts.items()):
            yield f"{job_id} ran again although it had not failed"


def disagreements(record: Record) -> Iterator[str]:
    for job_id in record.confirmed.keys() | record.stored.keys():
        results = whole_results(record.deliveries.get(job_id, []))
        latest = max(results, default=0)
        told = Stored(results[latest][0]["status"], latest) if latest else None
        if told != record.stored.get(job_id):
            yield f"{job_id}: the business has {told}, and the database {record.stored.get(job_id)}"


def leftovers(record: Record) -> Iterator[str]:
    counts = {
        "live jobs": sum(job.status not in ENDED for job in record.stored.values()),
        "unsent parts": record.unsent_parts,
        "unread messages": record.unread_messages,
        "dead letters": record.dead_letters,
    }
    yield from (f"{what}: {count}" for what, count in counts.items() if count)


def orphans(record: Record) -> Iterator[str]:
    yield from (f"process {pid} outlived its instance" for pid in record.orphans)


def memory_levels(samples: list[int]) -> tuple[float, float]:
    """The medians of the middle third and of the last. The first third is warm-up, and a median ignores a burst."""
    third = len(samples) // 3
    return median(samples[-2 * third : -third]), median(samples[-third:])


def memory_growth(record: Record) -> Iterator[str]:
    if len(record.memory) < 3:
        yield "too few samples"
        return
    before, after = memory_levels(record.memory)
    if after - before > MAX_GROWTH_BYTES:
        yield f"the elder instance grew from {before / MiB:.0f} to {after / MiB:.0f} MiB"


def idle_faults(record: Record) -> Iterator[str]:
    """A soak proves nothing of a fault that hit no work."""
    felt = {hit.fault for hit in record.strikes if hit.unanswered and (hit.witnesses_rerun or hit.fault in OUTAGES)}
    yield from (f"never hit work under way: {fault}" for fault in Fault if fault not in felt)


def mishaps(record: Record) -> Iterator[str]:
    yield from record.mishaps
    if count := record.failed_attempts["internal"]:
        yield f"attempts that met an internal error: {count}"


CHECKS: dict[str, Callable[[Record], Iterator[str]]] = {
    "Every confirmed job has a whole result": unanswered,
    "Each result has the right outcome and text": wrong_results,
    "No job has two different results": second_results,
    "The database agrees with the results": disagreements,
    "Nothing is left live, unsent or dead-lettered": leftovers,
    "No worker outlived its instance": orphans,
    "The instance's memory is flat": memory_growth,
    "Every kind of fault hit work under way": idle_faults,
    "Nothing broke down or got stuck": mishaps,
}


def _wrong_summary(batch: Job, result: Part) -> Iterator[str]:
    outcomes = {file.id: min(file.outcomes) for file in batch.files}  # each has only one
    failures = {job_id: outcome for job_id, outcome in outcomes.items() if outcome != "succeeded"}
    counts = {"total": len(outcomes), "succeeded": len(outcomes) - len(failures), "failed": len(failures)}
    told = result["output"]
    listed = {failure["job_id"]: failure["code"] for failure in told["failures"]}
    if told | {"failures": listed} != counts | {"cancelled": 0, "failures": failures}:
        yield f"{_name(batch)} has the wrong summary"


def _wrong_content(job: Job, parts: list[Part]) -> Iterator[str]:
    if not _has_its_text(job, parts):
        yield f"{_name(job)} has the wrong chunks or text"
    extra = {"verdict": job.verdicts[-1]} if job.verdicts else None
    extras = [chunk.get("extra") for part in parts for chunk in part["chunks"]]
    if parts[0].get("output", []) != job.verdicts or any(each != extra for each in extras):
        yield f"{_name(job)} has not been through each of its steps once"


def _has_its_text(job: Job, parts: list[Part]) -> bool:
    chunks, text = [chunk for part in parts for chunk in part["chunks"]], job.text
    return (
        [(chunk["index"], chunk["text"]) for chunk in chunks] == list(enumerate(job.paragraphs))
        and all(text[chunk["start"] : chunk["end"]] == chunk["text"] for chunk in chunks)
        and all(part["chunk_count"] == len(chunks) for part in parts)
        and "".join(part["text"] or "" for part in parts) == (text if job.fields.get("include_text") else "")
    )


def _name(job: Job) -> str:
    return f"{job.id} ({job.kind.name.lower()})"
