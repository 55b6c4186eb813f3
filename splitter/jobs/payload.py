"""The parts of a stored job that may be large. An instance passes them to a worker without decoding them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from splitter.jobs.encoding import compact

NO_SOURCE = b"{}"
FIRST_RELEASE_PAGE = 0  # the page number that stands for the document which the first release kept for a converter


class Payload(NamedTuple):
    source: bytes
    inputs: bytes | None = None  # lines of JSON: the plan's appendix, and then each step's input
    checkpoint: bytes | None = None
    answer: bytes | None = None  # to the latest suspension

    def appendix(self) -> dict[str, Any]:
        return self._line(0) or {}

    def input_of(self, step: int) -> Any:
        return self._line(1 + step)

    def _line(self, index: int) -> Any:
        return json.loads(self.inputs.split(b"\n")[index]) if self.inputs else None


def encode_inputs(appendix: Mapping[str, Any], inputs: Sequence[object]) -> bytes | None:
    if not appendix and all(value is None for value in inputs):
        return None
    return b"\n".join(map(compact, [appendix, *inputs]))
