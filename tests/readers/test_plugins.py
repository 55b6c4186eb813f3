import base64

import pytest

from splitter.readers import formats, plugins
from tests.readers.samples import compound_file, document, outline, refusal, zipped

PLUGIN = """
from splitter.readers import Builder, decode

def read(file):
    text, _ = decode(file)
    title, _, rest = text.partition("\\n")
    builder = Builder("memo")
    builder.heading(title, 1)
    builder.paragraph(rest)
    return builder.build()

def size(file):
    builder = Builder("bundle")
    builder.paragraph(str(len(file.data)))
    return builder.build()
"""
ENTRY_POINTS = """
[splitter.readers]
memo = memo_reader:read
bundle = memo_reader:size
txt = memo_reader:size
rtf = memo_reader:size
eml = memo_reader:size
wps = memo_reader:size
broken = no_such_module:read
"""


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    folder = tmp_path / "packages"
    (metadata := folder / "memo_reader-1.0.dist-info").mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: memo-reader\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(ENTRY_POINTS)
    (folder / "memo_reader.py").write_text(PLUGIN)
    monkeypatch.syspath_prepend(folder)
    plugins.installed.cache_clear()
    formats.reader.cache_clear()
    yield folder
    plugins.installed.cache_clear()
    formats.reader.cache_clear()


@pytest.mark.parametrize("labels", [{"filename": "a.MEMO"}, {"format": "memo"}])
def test_a_plug_in_reads_the_files_of_its_name(labels):
    found = document("Lunch\nAt noon.", **labels)
    assert (found.format, found.text, outline(found)) == ("memo", "Lunch\n\nAt noon.", [(1, "Lunch")])
    assert found.sha256


def test_a_plug_in_may_read_an_archive_but_no_built_in_format():
    data = zipped({"a": "b"})
    assert document(data, "a.bundle").text == str(len(data))
    assert document("Hello", "a.txt").text == "Hello"


@pytest.mark.parametrize(
    ("data", "name"), [(rb"{\rtf1 Hens}", "a.txt"), (b"Hens", "a.eml"), (compound_file("WordDocument"), "a.wps")]
)
def test_a_plug_in_comes_before_the_readers_of_mail_and_old_office_files(data, name):
    assert document(data, name).text == str(len(data))
    assert document(zipped({name: data})).text == f"{name}\n\n{len(data)}"


def test_a_plug_in_that_does_not_load_is_named():
    error = refusal("Hello", "a.broken")
    assert error.code == "unsupported_format"
    assert "no_such_module" in error.message


def test_a_job_runs_through_a_plug_in(site, installed):
    site.environment["PYTHONPATH"] = str(installed)
    site.start()
    crm = site.business()
    source = {"base64": base64.b64encode(b"Lunch\nAt noon.").decode(), "filename": "a.memo"}
    result = crm.result(crm.submit("memo", source))
    assert result["document"]["format"] == "memo"
    assert [chunk["headings"] for chunk in result["chunks"]] == [["Lunch"]]
