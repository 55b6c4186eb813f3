"""The handler of the soak's task type `review`. It snoozes, asks for a verdict, and adds that to the output."""

import urllib3

from splitter.handlers import Snooze, Step, Suspend


def review(step: Step) -> object:
    if step.state is None:
        return Snooze(0.1, "rested")
    if step.answer is None:
        question = {"about": f"{step.job_id} {step.input['round']}", "callback_url": step.callback_url}
        urllib3.request("POST", step.input["ask"], json=question)
        return Suspend("asked")
    for chunk in step.chunks or ():
        chunk.extra["verdict"] = step.answer["verdict"]
    return [*(step.output or ()), step.answer["verdict"]]
