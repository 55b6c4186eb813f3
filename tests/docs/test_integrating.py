"""The pages for integrators: their programs run, and their tables are complete."""

import json
import re
import runpy
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from PIL import Image, ImageChops

import splitter
from splitter.jobs import events, messages
from splitter.jobs.failure import OUTAGE_RETRIES, OUTAGES, PASSING_CODES, RETRIES
from splitter.jobs.progress import Stage
from tests.readers.pdf import making

DOCS = Path(__file__).parents[2] / "docs"
INTEGRATING = (DOCS / "integrating.md").read_text()
EXAMPLES = DOCS / "examples"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def program(word):
    [found] = [block for block in blocks(INTEGRATING, "python") if word in block]
    return found


def table(heading):
    """The rows under the first such heading cell: by each name in their first cell, the second."""
    rows = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", INTEGRATING, re.MULTILINE)[1].splitlines()
    cells = [row.split("|") for row in rows]
    return {name: second.strip() for _, first, second, *_ in cells for name in re.findall(r"`(\w+)`", first)}


def test_the_programs_print_what_the_page_says(site):
    site.start()
    assert [site.python(EXAMPLES / "plain_amqp.py").stdout] == blocks(INTEGRATING, "text")
    first = program("client.wait").replace('"crm"', f'"crm", namespace="{site.namespace}"')  # a resubmit of that job
    assert [site.python("-c", first).stdout] == blocks(INTEGRATING, "text")

    batch = first.partition("    client.submit")[0] + textwrap.indent(program("batch_results"), "    ")
    *files, last = site.python("-c", batch).stdout.splitlines()
    assert (sorted(files), last) == (["may/a.md succeeded", "may/b.md failed"], "may succeeded")

    command = [sys.executable, EXAMPLES / "consumer.py"]
    with subprocess.Popen(command, env=site.environment, stdout=subprocess.PIPE, text=True) as consumer:
        try:
            assert next(line for line in consumer.stdout if line.startswith("stored")) == "stored note-2 1\n"
        finally:
            consumer.kill()
    site.business()  # so that the programs' queue is deleted


@pytest.fixture(params=["library", "client"])
def result(request):
    text = "# A\n\n" + "Same words.\n\n" * 6
    split = splitter.split_text(text, format="markdown", max_size=30, heading_context=True, locations=True)
    assert len(split.chunks) > 2 and split.chunks[-1].context
    if request.param == "client":
        split.chunks = [events.Chunk.model_validate(chunk, from_attributes=True) for chunk in split.chunks]
    return split


def test_langchain_stores_every_chunk(result):
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.vectorstores import InMemoryVectorStore

    documents = runpy.run_path(EXAMPLES / "to_langchain.py")["to_documents"](result, "a.md")
    store = InMemoryVectorStore(DeterministicFakeEmbedding(size=4))
    stored = store.get_by_ids(store.add_documents(documents))
    assert [each.page_content for each in stored] == [chunk.context + chunk.text for chunk in result.chunks]
    assert len(store.store) == len(result.chunks) and stored[-1].metadata["headings"] == "A"
    assert json.loads(stored[-1].metadata["locations"])[-1]["lines"][1] == 13


def test_llamaindex_embeds_exactly_the_chunks(result):
    nodes = runpy.run_path(EXAMPLES / "to_llamaindex.py")["to_nodes"](result, "a.md")
    assert [node.get_content("embed") for node in nodes] == [chunk.context + chunk.text for chunk in result.chunks]
    assert len({node.node_id for node in nodes}) == len(nodes) and {node.ref_doc_id for node in nodes} == {"a.md"}
    assert json.loads(nodes[-1].metadata["locations"])[-1]["lines"][1] == 13


def test_a_hit_is_highlighted_on_its_page(tmp_path):
    pages = [making.text("Hens lay.", y=100), making.text("Pigs dig.", y=100) + making.text("Cows low.", y=500)]
    (tmp_path / "a.pdf").write_bytes(making.pdf(*pages))
    subprocess.run([sys.executable, EXAMPLES / "highlight.py", "a.pdf", "Cows"], cwd=tmp_path, check=True)
    [drawn] = tmp_path.glob("*.png")
    with Image.open(drawn) as picture:
        red, _, blue = picture.split()
        _, top, _, bottom = ImageChops.difference(red, blue).getbbox()  # of all that is not grey
        assert drawn.name == "hit-page-2.png" and 0.57 < top / picture.height < bottom / picture.height < 0.67


def test_the_sample_messages_are_valid():
    models = messages.Submit, messages.Address, events.ResultPart, events.Progress
    for model, sample in zip(models, map(json.loads, blocks(INTEGRATING, "json")), strict=True):
        assert model.model_validate(sample).model_dump(exclude_unset=True) == sample


def test_the_tables_are_complete():
    assert table(r"Field \| Meaning").keys() == events.ResultPart.model_fields.keys()
    assert table("In a chunk").keys() == events.Chunk.model_fields.keys()
    assert table("In `source`").keys() == messages.Source.model_fields.keys()
    assert set(re.findall(r"`(\w+)`", re.search(r"The stages are ([^.]*)", INTEGRATING)[1])) == set(Stage)
    assert table(r"Code \| Default retries") == {
        code: str(OUTAGE_RETRIES if code in OUTAGES else RETRIES) for code in PASSING_CODES
    }


def test_the_jobs_defaults_are_the_real_ones():
    listed = table(r"Field \| Default")
    assert listed.keys() == messages.Submit.model_fields.keys()
    for name, field in messages.Submit.model_fields.items():
        if field.is_required():
            assert listed[name] == "required"
        elif (default := field.get_default(call_default_factory=True)) is not None:
            assert json.loads(listed[name].strip("`")) == default


def test_every_error_code_is_explained():
    sources = "".join(path.read_text() for path in Path(splitter.__file__).parent.rglob("*.py"))
    codes = set(re.findall(r'(?:SplitError|UnavailableError|Failure)\(\s*"(\w+)",', sources))
    first_cells = "".join(re.findall(r"^\|(.*?)\|", INTEGRATING.partition("## Error codes")[2], re.MULTILINE))
    assert len(codes) > 15 and codes <= set(re.findall(r"\w+", first_cells))
