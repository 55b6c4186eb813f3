"""The published schemas follow the models, and the models follow the service."""

import json
import runpy
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from pydantic import ValidationError

from splitter.jobs.events import Progress, ResultPart
from splitter.jobs.messages import Answer, Callback, Submit
from splitter.splitting.rules.options import OPTIONS

ROOT = Path(__file__).parents[2]
SCHEMAS = ROOT / "docs/schemas"
JOB = {"business": "crm", "job_id": "a", "source": {"text": "Hi."}}


def validator(name):
    schema = json.loads((SCHEMAS / f"{name}.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_the_files_are_current():
    written = runpy.run_path(ROOT / "scripts/write_schemas.py")["files"]()
    assert {path.name: path.read_text() for path in SCHEMAS.iterdir()} == written, "run scripts/write_schemas.py"


@pytest.mark.parametrize(
    ("model", "message", "valid"),
    [
        (Submit, JOB, True),
        (Submit, dict.fromkeys(Submit.model_fields) | JOB | {"source": {"text": "", "url": None}}, True),
        (Submit, JOB | {"source": {}}, False),
        (Submit, JOB | {"source": {"text": "a", "url": "b"}}, False),
        (Submit, JOB | {"source": {"folder": "s3://a", "format": "text"}}, True),
        (Submit, JOB | {"source": {"folder": "s3://a", "items": []}}, False),
        (Submit, JOB | {"source": {"items": [{"name": "a", "text": "", "url": None}]}}, True),
        (Submit, JOB | {"source": {"items": [{"name": "a"}]}}, False),
        (Submit, JOB | {"source": {"items": [{"text": "a"}]}}, False),
        (Submit, JOB | {"source": {"items": [{"name": "a", "text": "a", "rule": "b"}]}}, False),
        (Submit, JOB | {"priority": 10}, False),
        (Submit, JOB | {"priorty": 1}, False),
        (Submit, JOB | {"business": None}, False),
        (Submit, JOB | {"job_id": "a\tb"}, False),
        (Submit, JOB | {"source": None, "input": [1], "then": [{"task_type": "a", "input": {"b": None}}] * 8}, True),
        (Submit, JOB | {"then": [{"task_type": "a"}] * 9}, False),
        (Submit, JOB | {"then": [{"task_type": "a", "rule": "b"}]}, False),
        (Callback, {"token": "t", "pages": 3}, True),
        (Callback, {"pages": ["a"]}, False),
        (Answer, {"token": "t", "pages": ["a"], "text": None}, True),
        (Answer, {"token": "t", "pages": ["a"], "error": "b"}, False),
    ],
)
def test_a_schema_judges_as_the_service_does(model, message, valid):
    try:
        accepted = bool(model.model_validate(message))
    except ValidationError:
        accepted = False
    assert (accepted, validator(model.__name__.lower()).is_valid(message)) == (valid, valid)


@pytest.mark.parametrize("name", OPTIONS)
def test_the_schema_judges_an_option_as_its_check_does(name):
    heading = {"level": 1, "pattern": "a"}
    values = [True, 0, 1, 2, 100_001, "", "a", "reject", "off", [], ["a"], [1], ["a"] * 101, [heading], [{}], {}]
    schema = validator("submit")
    for value in values:
        assert schema.is_valid(JOB | {"options": {name: value}}) == OPTIONS[name].kind.accepts(value), value
    assert schema.is_valid(JOB | {"options": {name: None}})
    assert not schema.is_valid(JOB | {"options": {f"{name}_": 1}})


def test_real_results_and_notes_have_exactly_the_models_fields(site):
    site.start()
    crm = site.business()
    text = {"text": "# Title\n\n" + "Some words of a long document. " * 15_000, "format": "markdown"}
    crm.submit("parts", text, options={"parent_size": 3000}, include_text=True, progress=True, metadata={"n": [1]})
    crm.submit("more", "# A\n\nB.", options={"outline": True, "annotations": True, "locations": True, "previous": []})
    crm.submit("failed", " ", progress=True)
    crm.submit("rejected", priority=10)
    crm.cancel("cancelled")
    crm.submit("cancelled")
    statuses = [crm.result(job_id)["status"] for job_id in ("parts", "failed", "rejected", "cancelled")]
    assert statuses == ["succeeded", "failed", "rejected", "cancelled"] and len(crm.parts["parts"]) > 1
    assert crm.outcome("more") == "succeeded"
    crm.until(lambda: crm.notes["parts"])

    parts = [message.body for messages in crm.parts.values() for message in messages]
    notes = [note for notes in crm.notes.values() for note in notes]
    for name, model, bodies in ("result", ResultPart, parts), ("progress", Progress, notes):
        schema = validator(name)
        for body in bodies:
            schema.validate(body)
            assert model.model_validate(body, strict=True).model_dump(exclude_unset=True) == body
