"""The tokens that callbacks bring. None is stored: its job's id finds the row, whose secret proves it.

A token is `<proof><id>-<suspension>-<kind>`. The proof is an HMAC of the last two under the secret, so whoever holds
one token cannot make the next. A job that only splits has the *plain* token `<secret><id>` instead, which instances of
the first release can read.
"""

import hmac
import re
from typing import NamedTuple
from uuid import UUID

from splitter.jobs.job import Job

PLAIN_KIND = "split"
_TOKEN = re.compile(r"([0-9a-f]{32})([0-9a-f]{1,15})(?:-([0-9]{1,9})-([a-z]{1,16}))?")


class Token(NamedTuple):
    id: int
    proof: str
    suspension: int
    kind: str  # of the handler that gave it out
    is_plain: bool

    def is_proved_by(self, secret: UUID) -> bool:
        expected = secret.hex if self.is_plain else _sign(secret, self.suspension, self.kind)
        return hmac.compare_digest(self.proof, expected)


def make_token(job: Job, kind: str) -> str:
    """For the job's next suspension."""
    if kind == PLAIN_KIND and not job.spec.then:
        return f"{job.secret.hex}{job.id:x}"
    return f"{_sign(job.secret, job.next_suspension, kind)}{job.id:x}-{job.next_suspension}-{kind}"


def parse_token(text: str) -> Token | None:
    """None unless it has the shape of one."""
    if not (match := _TOKEN.fullmatch(text)):
        return None
    proof, id, suspension, kind = match.groups()
    return Token(int(id, 16), proof, int(suspension or 0), kind or PLAIN_KIND, is_plain=kind is None)


def _sign(secret: UUID, suspension: int, kind: str) -> str:
    return hmac.digest(secret.bytes, f"{suspension}-{kind}".encode(), "sha256")[:16].hex()
