"""Which claimed jobs share a worker."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from splitter.store.claims import Claim

QUICK_SOURCE_BYTES = 16 * 2**10  # about a millisecond of work


def groups_of(claims: Iterable[Claim]) -> Iterator[list[Claim]]:
    """Quick jobs go to one worker together, since waking a process costs more than any of them. Others go alone."""
    for are_quick, run in groupby(claims, is_quick):
        if are_quick:
            yield list(run)
        else:
            yield from ([claim] for claim in run)


def is_quick(claim: Claim) -> bool:
    """A short string with no pattern, tokenizer or processor, on its first run: after a mishap it goes alone."""
    source, plan = claim.source or b"", claim.job.spec.plan
    is_short_text = source.startswith(b'{"text":') and len(source) <= QUICK_SOURCE_BYTES
    return is_short_text and claim.job.run == 1 and not (plan["processors"] or "pattern" in plan or "tokenizer" in plan)
