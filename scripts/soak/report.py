"""A soak's figures and verdicts, as Markdown."""

from collections import Counter

from .checks import MiB, memory_levels, whole_results
from .record import Record

BREACHES_SHOWN = 10  # of each check


def render(record: Record, breaches: dict[str, list[str]], seconds: float) -> str:
    lines = ["| Figure | Value |", "|---|---|", f"| Time | {seconds:.0f} s |"]
    lines += [f"| {name} | {value} |" for name, value in _figures(record).items()]
    lines += ["", "| Check | Verdict |", "|---|---|"]
    lines += [f"| {check} | {f'FAILED ({len(found)})' if found else 'passed'} |" for check, found in breaches.items()]
    for check, found in breaches.items():
        if found:
            lines += ["", f"{check}:", *(f"- {breach}" for breach in found[:BREACHES_SHOWN])]
    return "\n".join(lines)


def _figures(record: Record) -> dict[str, str]:
    results = [whole_results(deliveries) for deliveries in record.deliveries.values()]
    latest = [revisions[max(revisions)] for revisions in results if revisions]
    message_ids = [delivery.message_id for deliveries in record.deliveries.values() for delivery in deliveries]
    figures = {
        "Confirmed jobs, with the witnesses": f"{len(record.confirmed):,}",
        "Outcomes": _tally(Counter(parts[0]["status"] for parts in latest)),
        "Results of several parts": f"{sum(len(parts) > 1 for parts in latest):,}",
        "Faults": _tally(Counter(strike.fault for strike in record.strikes)),
        "Failed attempts": _tally(record.failed_attempts),
        "Parts received, and repeats among them": f"{len(message_ids):,}, {len(message_ids) - len(set(message_ids)):,}",
        "Failed jobs that a repeated submit ran afresh": f"{sum(parts[0]['revision'] > 1 for parts in latest):,}",
        "Memory after each round, MiB": " ".join(f"{sample / MiB:.0f}" for sample in record.memory),
    }
    if len(record.memory) >= 3:
        before, after = memory_levels(record.memory)
        figures["Memory in the middle third and the last"] = f"{before / MiB:.1f} and {after / MiB:.1f} MiB"
    return figures


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in counts.most_common())
