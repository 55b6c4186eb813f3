"""A handler that does as its input says: a list with one dict for each of its runs, the last for any further ones."""

import json
import multiprocessing
import os
import subprocess
import time
from pathlib import Path

from splitter import SplitError
from splitter.handlers import Snooze, Suspend

hoard = []


def puppet(step):
    notes = Path(os.environ["PUPPET_FOLDER"], f"{step.job_id}.{step.task_type}")
    notes.parent.mkdir(exist_ok=True)  # the id of a batch's job has a slash
    runs = notes.read_text().count("\n") if notes.exists() else 0
    script = step.input or [{}]
    do = script[min(runs, len(script) - 1)]
    seen = {name: getattr(step, name) for name in ("attempt", "output", "state", "answer", "token", "callback_url")}
    seen["extras"] = [dict(chunk.extra) for chunk in step.chunks or []]
    seen["children"] = start_children() if "spawn" in do else []
    for key in "save", "extra":
        for chunk in step.chunks if key in do else []:
            chunk.extra |= do[key]
        if key == "save" and key in do:
            step.save()
    with notes.open("a") as file:
        print(json.dumps(seen), file=file)
    for percent in do.get("progress", []):
        step.progress(percent)
    while "until" in do and not notes.with_name(do["until"]).exists():
        time.sleep(0.02)
    return end(step, do)


def start_children():
    program, fork = subprocess.Popen(["sleep", "600"]), multiprocessing.Process(target=time.sleep, args=[600])
    fork.start()
    return [program.pid, fork.pid]


def end(step, do):
    if "abort" in do:
        hoard.append(b"x" * do["abort"])
        os.abort()
    if "raise" in do:
        raise SplitError(*do["raise"])
    if "suspend" in do:
        return Suspend(*do["suspend"])
    if "snooze" in do:
        return Snooze(*do["snooze"])
    return step.file().data.decode() if "read" in do else do.get("return")
