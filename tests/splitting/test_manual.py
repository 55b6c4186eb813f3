import doctest
from pathlib import Path

import pytest

from splitter.splitting.rules.options import OPTIONS
from tests.splitting.support import RULES

PAGE = Path(__file__).parents[2] / "docs" / "rules.md"


@pytest.mark.parametrize("name", ["rules.md", "contracts.md"])
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(PAGE.with_name(name)), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_every_rule_and_option_is_described():
    page = PAGE.read_text(encoding="utf-8")
    assert [rule.name for rule in RULES if f"### `{rule.name}`" not in page] == []
    assert [option for option in OPTIONS if f"`{option}`" not in page] == []
