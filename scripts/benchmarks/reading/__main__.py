"""Compare Splitter's readers with markitdown: `python scripts/benchmarks/reading DATA`.

DATA/documents holds the files and manifest.json, which says what each should yield.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from scoring import verdicts

PEER = "markitdown[pdf,docx,pptx,xlsx,xls]==0.1.10"
CONTESTANTS = Path(__file__).with_name("contestants.py")


class Outcome(NamedTuple):
    seconds: float
    verdicts: list[bool]


def peer_python(folder: Path) -> Path:
    python = folder / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", PEER], check=True)
    return python


def compete(name: str, python: Path, folder: Path, manifest: list[dict[str, Any]]) -> list[Outcome]:
    with tempfile.NamedTemporaryFile() as output:
        files = [folder / entry["file"] for entry in manifest]
        subprocess.run([python, CONTESTANTS, name, output.name, *files], check=True)
        results = json.load(output)
    return [
        Outcome(result["seconds"], list(verdicts(entry["expect"], result["text"], result["headings"])))
        for entry, result in zip(manifest, results, strict=True)
    ]


def row(label: str, pairs: list[tuple[Outcome, Outcome]]) -> str:
    sides = list(zip(*pairs, strict=True))
    ours, theirs = (sum(outcome.seconds for outcome in side) for side in sides)
    met = [[verdict for outcome in side for verdict in outcome.verdicts] for side in sides]
    shares = " | ".join(f"{sum(side)}/{len(side)} ({sum(side) / len(side):.0%})" for side in met)
    return f"| {label} | {len(pairs)} | {ours:.3f} | {theirs:.3f} | {theirs / ours:.1f} | {shares} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    default = Path(tempfile.gettempdir(), "splitter-benchmark-reading")
    parser.add_argument("--peers", type=Path, default=default, help="where to keep markitdown's environment")
    arguments = parser.parse_args()
    folder = arguments.data / "documents"
    manifest = json.loads((folder / "manifest.json").read_text())
    ours = compete("splitter", Path(sys.executable), folder, manifest)
    theirs = compete("markitdown", peer_python(arguments.peers), folder, manifest)

    pairs = list(zip(ours, theirs, strict=True))
    kinds = [Path(entry["file"]).suffix[1:] for entry in manifest]
    print("| Format | Files | Splitter, CPU s | markitdown, CPU s | Ratio | Splitter meets | markitdown meets |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for kind in sorted(set(kinds)):
        print(row(kind, [pair for pair, other in zip(pairs, kinds, strict=True) if other == kind]))
    print(row("**All**", pairs))
    heaviest = max(range(len(pairs)), key=lambda index: theirs[index].seconds)
    print(row(f"All but {Path(manifest[heaviest]['file']).name}", pairs[:heaviest] + pairs[heaviest + 1 :]))
    for entry, outcome in zip(manifest, ours, strict=True):
        if missed := outcome.verdicts.count(False):
            print(f"\nSplitter misses {missed} in {entry['file']}.")


main()
