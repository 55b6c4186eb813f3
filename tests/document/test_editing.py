import json
import re

import pytest

from splitter.document import storing
from splitter.document.editing import remap, rewrite
from splitter.document.errors import SplitError
from splitter.document.model import Annotation, Document, spans_of
from tests.document.samples import every_kind, quoted


def removing(pattern):
    return lambda text: [(*match.span(), "") for match in re.finditer(pattern, text)]


def test_an_edit_moves_every_kind_of_span_and_the_pages():
    old = every_kind()
    new = remap(old, [(match.start(), match.end(), "\n\n \n\n") for match in re.finditer("\n\n", old.text)])
    assert quoted(new) == quoted(old)
    assert new.text[new.page_starts[1] :].startswith("Note")
    assert new.text[new.tables[0].body :].startswith("| hen |")


def test_only_annotations_pictures_and_scans_outlive_their_text():
    old = every_kind()
    assert [span[:2] for span in spans_of(remap(old, [(0, len(old.text), "")]))] == [(0, 0)] * 3


def test_an_inserted_document_brings_its_spans_and_joins_none():
    old, inserted = every_kind(), every_kind()
    inserted.text += "\n\n"
    new = remap(old, [(0, 0, inserted)])
    assert sorted(quoted(new), key=str) == sorted(quoted(old) * 2, key=str)


def test_a_span_that_an_inserted_document_cuts_into_is_dropped():
    old = every_kind()
    new = remap(old, [(old.tables[0].body, old.tables[0].body, Document("A scan.\n", "text"))])
    assert (new.tables, new.headings) == ([], old.headings)


def test_what_is_removed_from_the_text_is_removed_from_its_quotations():
    new = rewrite(every_kind(), removing("ar|he|Which"))
    assert (new.headings[0].title, new.merged_cells[0].text) == ("Fm", "n")
    assert new.annotations == [Annotation(7, 11, "comment", "?", "Law")]


def test_edits_out_of_order_are_refused():
    with pytest.raises(SplitError, match="out of order"):
        remap(every_kind(), [(3, 4, ""), (0, 1, "")])


def test_every_kind_of_span_is_stored():
    assert storing.load(storing.dump(every_kind())) == every_kind()


def test_storing_leaves_out_unused_kinds_and_loading_ignores_unknown_ones():
    stored = json.loads(storing.dump(Document("Hens.", "text")))
    assert "origins" not in stored and stored["headings"] == []
    assert storing.load(json.dumps(stored | {"later": [1]}).encode()) == Document("Hens.", "text")
