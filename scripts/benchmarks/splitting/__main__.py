"""Compares Splitter's speed and cuts with four other splitters: python scripts/benchmarks/splitting DATA_FOLDER

The folder holds texts/en, texts/zh and texts/markdown. The peers are installed in an environment of their own, where
this script then runs again, so that every splitter is timed in one process.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[3]
PEERS = ["langchain-text-splitters==1.2.0", "semchunk==4.1.1", "chonkie==1.7.0", "semantic-text-splitter==0.33.1"]
ENGINE_NEEDS = ["regex", "tiktoken", "xxhash"]
PARTS = ("characters", "tokens", "scaling", "cuts", "edits")


def enter(environment: Path, data: Path) -> int:
    python = environment / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS, *ENGINE_NEEDS], check=True)
    variables = os.environ | {"PYTHONPATH": str(PROJECT)}
    if (data / "tiktoken").is_dir():
        variables.setdefault("TIKTOKEN_CACHE_DIR", str(data / "tiktoken"))
    return subprocess.run([python, *sys.argv], env=variables).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--environment", type=Path, default=Path(tempfile.gettempdir(), "splitter-splitting-peers"))
    arguments = parser.parse_args()
    if Path(sys.prefix).resolve() != arguments.environment.resolve():
        return enter(arguments.environment, arguments.data)

    import cuts
    import edits
    import speed

    tables = (speed.by_characters, speed.by_tokens, speed.scaling, cuts.compare, edits.compare)
    for part, table in zip(PARTS, tables, strict=True):
        if arguments.only in (None, part):
            print(table(arguments.data / "texts"), end="\n\n", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
