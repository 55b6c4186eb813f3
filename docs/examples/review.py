import json
import os
import urllib.request

from splitter import SplitError
from splitter.handlers import Snooze, Step, Suspend


def review(step: Step) -> object:
    """Marks the chunks that have a word, and asks a person about them."""
    if step.answer is not None:
        return {"approved": step.answer["approved"], "marked": step.state}
    marked = [chunk for chunk in step.chunks or [] if step.input["word"] in chunk.text]
    for chunk in marked:
        chunk.extra["marked"] = True
    question = {"passages": [chunk.text for chunk in marked], "reply_to": step.callback_url}
    try:
        urllib.request.urlopen(os.environ["DESK_URL"], json.dumps(question).encode(), timeout=10).close()
    except OSError as error:
        if getattr(error, "status", None) == 429:
            return Snooze(30)
        raise SplitError("desk_unavailable", f"the desk did not take it: {error}", retry=True) from None
    return Suspend(state=len(marked), timeout_s=86400)
