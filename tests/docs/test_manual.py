"""The manual says what the code does."""

import json
import re
from pathlib import Path

import pytest

from splitter.settings import Settings

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("README*.md"), *(ROOT / "docs").rglob("*.md")])


def page(name):
    return (ROOT / "docs" / name).read_text()


def test_every_setting_is_listed_with_its_default():
    listed = dict(re.findall(r"^\| `([A-Z0-9_]+)` \| (.*?) \|", page("settings.md"), re.MULTILINE))
    assert {name.lower() for name in listed} == set(Settings.model_fields)
    for name, shown in listed.items():
        field = Settings.model_fields[name.lower()]
        if field.is_required() or field.default is None:
            assert not shown.startswith("`"), name
        else:
            assert shown.strip("`") in (field.default, json.dumps(field.default)), name


def test_every_failure_window_has_its_test():
    windows = re.findall(r"^\| (.*?) \|", page("guarantees.md").partition("|---|---|")[2], re.MULTILINE)
    names = {"test_" + re.sub(r"\W+", "_", window.lower().replace("'", "")) for window in windows}
    sources = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    assert len(names) > 15 and names - set(re.findall(r"def (test_\w+)", sources)) == set()


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_links_lead_somewhere(path):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", path.read_text(), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = path.parent / name if name else path
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
