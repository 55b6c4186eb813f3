"""Writes docs/schemas/ from the message models: a JSON Schema for each message, and an AsyncAPI document.

Run `python scripts/write_schemas.py` after changing a model.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core.core_schema import ModelSchema, TypedDictSchema

from splitter.broker.topology import CALLBACK, CANCEL, FORGET, ROUTING_KEYS, SUBMIT, Topology
from splitter.jobs import messages
from splitter.jobs.events import Progress, ResultPart
from splitter.splitting.rules.options import OPTIONS
from splitter.version import __version__

FOLDER = Path(__file__).parents[1] / "docs" / "schemas"
TOPOLOGY = Topology("splitter")


class Message(NamedTuple):
    name: str
    model: type[BaseModel]
    routing_key: str
    summary: str

    @property
    def inbound(self) -> bool:
        return self.routing_key in ROUTING_KEYS


MESSAGES = [
    Message("submit", messages.Submit, SUBMIT, "A business asks for a job."),
    Message("cancel", messages.Address, CANCEL, "A business withdraws a job."),
    Message("forget", messages.Address, FORGET, "A business has a job stopped and erased. No answer is sent."),
    Message("callback", messages.Callback, CALLBACK, "A converter, or whoever a handler asked, answers a job."),
    Message("result", ResultPart, "result.{business}", "One part of a job's result, sent at least once."),
    Message("progress", Progress, "progress.{business}", "How far a job has come, if it asked to be told."),
]

# What the models check in code, where pydantic cannot see it.
EXACTLY_ONE_OF: dict[type, dict[str, str]] = {
    messages.Item: dict.fromkeys(messages.PLACES, "string"),
    messages.Source: dict.fromkeys(messages.PLACES, "string") | {"folder": "string", "items": "array"},
    messages.Answer: {"text": "string", "pages": "array", "error": "string"},
}


class Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def model_schema(self, schema: ModelSchema) -> JsonSchemaValue:
        written = super().model_schema(schema)
        if schema["cls"] is messages.Submit:
            written["properties"]["options"] |= options_schema()
        if schema["cls"].__module__ == messages.__name__:
            for name in written["properties"].keys() - set(written.get("required", ())):
                written["properties"][name] = or_null(written["properties"][name])
        return written | one_of(schema["cls"])

    def typed_dict_schema(self, schema: TypedDictSchema) -> JsonSchemaValue:
        return super().typed_dict_schema(schema) | one_of(schema["cls"])


def one_of(model: type) -> JsonSchemaValue:
    choices = EXACTLY_ONE_OF.get(model, {})
    cases = [{"required": [name], "properties": {name: {"type": kind}}} for name, kind in choices.items()]
    return {"oneOf": cases} if cases else {}


def options_schema() -> JsonSchemaValue:
    """A default is left to the description, since a rule may have another."""
    properties = {name: {"description": option.help} | or_null(option.kind.schema) for name, option in OPTIONS.items()}
    return {"properties": properties, "additionalProperties": False}


def or_null(field: JsonSchemaValue) -> JsonSchemaValue:
    """In what the service is sent, null stands for absent."""
    if {"type": "null"} in field.get("anyOf", ()) or field.keys() <= {"default", "description"}:  # or it takes anything
        return field
    return field | {"type": [field["type"], "null"]} if "type" in field else {"anyOf": [field, {"type": "null"}]}


def json_schema(model: type[BaseModel]) -> dict[str, Any]:
    return {"$schema": Generator.schema_dialect} | model.model_json_schema(schema_generator=Generator)


def channel(message: Message) -> dict[str, Any]:
    name, kind = (TOPOLOGY.jobs, "direct") if message.inbound else (TOPOLOGY.events, "topic")
    exchange = {"name": name, "type": kind, "durable": True, "autoDelete": False}
    payload = {"$ref": f"#/components/schemas/{message.model.__name__}"}
    return {
        "address": message.routing_key,
        **({} if message.inbound else {"parameters": {"business": {"description": "The job's `business`."}}}),
        "messages": {message.name: {"summary": message.summary, "payload": payload}},
        "bindings": {"amqp": {"is": "routingKey", "exchange": exchange}},
    }


def operation(message: Message) -> dict[str, Any]:
    return {"action": "receive" if message.inbound else "send", "channel": {"$ref": f"#/channels/{message.name}"}}


def asyncapi() -> dict[str, Any]:
    _, schemas = models_json_schema(
        [(message.model, "validation") for message in MESSAGES],
        ref_template="#/components/schemas/{model}",
        schema_generator=Generator,
    )
    description = "Cuts documents into chunks. The exchanges' names begin with the namespace, here the default one."
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Splitter", "version": __version__, "description": description},
        "defaultContentType": "application/json",
        "channels": {message.name: channel(message) for message in MESSAGES},
        "operations": {message.name: operation(message) for message in MESSAGES},
        "components": {"schemas": schemas["$defs"]},
    }


def files() -> dict[str, str]:
    """The content of each, by name."""
    documents = {f"{message.name}.json": json_schema(message.model) for message in MESSAGES}
    documents |= {"answer.json": json_schema(messages.Answer), "asyncapi.json": asyncapi()}
    return {name: json.dumps(document, indent=2) + "\n" for name, document in documents.items()}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for file_name, content in files().items():
        (FOLDER / file_name).write_text(content)
