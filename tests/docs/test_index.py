"""The example of a search index, on PostgreSQL with pgvector and a real embedding server."""

import re
from pathlib import Path

import pytest

from splitter.dev.postgres import Postgres
from tests.support.llama import needs_large_downloads
from tests.support.servers import query, run, throwaway

EXAMPLE = Path(__file__).parents[2] / "docs/examples/index.py"
RULES = " ".join(f"Rule {number} is that the hallway on floor {number} is kept clear." for number in range(60))
LEASE = f"# Lease\n\n## House rules\n\n{RULES}\n\n## Rent\n\nThe tenant pays 900 euros on the first of each month.\n"


class WithVectors(Postgres):
    specs = (*Postgres.specs, "pgvector")


@pytest.fixture
def index_url():
    with throwaway(WithVectors) as server:
        yield server.url


@needs_large_downloads
@pytest.mark.timeout(600)  # the first use downloads
def test_import_search_update_and_delete(site, llama, index_url, tmp_path):
    def index(*arguments):
        done = site.python(EXAMPLE, *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    def stored():
        return run(query(index_url, "select string_agg(text, ' ') from chunks"))

    (folder := tmp_path / "my files").mkdir()
    (lease := folder / "租约.md").write_text(LEASE)
    (folder / "pets").mkdir()
    (folder / "pets/cats.txt").write_text("Cats sleep for most of the day.")
    (folder / "blank.txt").touch()
    site.environment["INDEX_DATABASE_URL"] = index_url
    site.start(capacity={"split": 1, "embed": 1}, allowed_sources=[folder.as_uri()], **llama.settings)

    said = index("import", folder)
    assert "imported 2 of 3 files" in said and "blank.txt: " in said
    assert index("search", "What does the flat cost?").startswith("[租约.md, Lease, Rent, line 7]\n")

    lease.write_text(LEASE.replace("Rule 9 is that", "Bicycles go in the cellar.\n\nRule 9 says that"))
    embedded, total = map(int, re.findall(r"\d+", index("update", lease)))
    assert 1 <= embedded <= 3 < 9 <= total
    assert "Bicycles" in stored() and "Rule 9 is" not in stored() and "Rule 59 is" in stored()
    assert index("search", "What does the flat cost?").startswith("[租约.md, Lease, Rent, line 9]\n")

    index("delete", lease)
    assert stored() == "Cats sleep for most of the day."
    site.business("index")  # so that the example's queue is deleted
