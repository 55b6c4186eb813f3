"""The peers' environment."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[4]
PEERS = ["celery[sqlalchemy]==5.7.0", "procrastinate==3.10.0", "psycopg[binary,pool]==3.3.11"]
# What the workers use of the project needs these, in the versions that the service runs on.
SHARED = ["aio-pika", "aiormq", "orjson", "regex", "tenacity", "uvloop", "xxhash"]


def prepare(folder: Path) -> Path:
    """Gives its Python, which finds the project when it runs from `PROJECT`."""
    folder = folder.resolve()
    python, receipt = folder / "bin/python", folder / "installed.txt"
    wanted = [*PEERS, *(f"{name}=={version(name)}" for name in SHARED)]
    if not (receipt.exists() and receipt.read_text().split() == wanted):
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *wanted], check=True)
        receipt.write_text("\n".join(wanted))
    return python
