"""Reading a message: into what it asks for, a rejection, or a dead letter. Nothing here does I/O."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from aiormq.abc import DeliveredMessage
from pydantic import ValidationError

from splitter.broker.properties import traceparent_of
from splitter.broker.topology import CALLBACK, CANCEL, FORGET, ROUTING_KEYS
from splitter.document.errors import SplitError
from splitter.handlers.base import Handler, Preparation
from splitter.handlers.registry import issuer_of
from splitter.jobs.encoding import TooComplexError, compact_large, parse
from splitter.jobs.failure import Failure
from splitter.jobs.fingerprints import asked_of, fingerprint
from splitter.jobs.job import JobSpec, NewJob
from splitter.jobs.messages import Address, Callback, Source, Submit, encode_metadata, explain
from splitter.jobs.payload import NO_SOURCE, encode_inputs
from splitter.jobs.results import Envelope
from splitter.jobs.tokens import Token, parse_token
from splitter.settings import Settings
from splitter.sources.allow_list import AllowList

log = logging.getLogger(__name__)


class Cancel(NamedTuple):
    business: str
    job_id: str


class Forget(NamedTuple):
    business: str
    job_id: str


class Resumption(NamedTuple):
    token: Token
    answer: bytes


class Rejection(NamedTuple):
    envelope: Envelope
    failure: Failure
    correlation_id: str | None
    traceparent: str | None


class DeadLetter(NamedTuple):
    """There is nobody to answer."""

    kind: str  # for the metric
    reason: str


UNKNOWN_TOKEN = DeadLetter("unknown_token", "no job has this token")

Screened = NewJob | Cancel | Forget | Resumption | Rejection | DeadLetter


class Screening:
    def __init__(self, settings: Settings, handlers: Mapping[str, Handler]) -> None:
        self._settings = settings
        self._handlers = handlers

    def screen(self, message: DeliveredMessage) -> Screened:
        """Never raises, so that no message takes its neighbours down."""
        try:
            fields = parse(message.body)
        except TooComplexError as error:
            return DeadLetter("invalid", str(error))
        except ValueError:
            return DeadLetter("not_json", "the body is not JSON in UTF-8")
        try:
            return self._route(message, fields)
        except ValidationError as error:
            return DeadLetter("invalid", explain(error))
        except Exception as error:
            log.exception("a message could not be screened")
            return DeadLetter("internal", f"the service met a {type(error).__name__}")

    def _route(self, message: DeliveredMessage, fields: Any) -> Screened:
        key, properties = message.routing_key, message.header.properties
        if not isinstance(fields, dict):
            return DeadLetter("invalid", "the body is not a JSON object")
        if key == CALLBACK:
            if len(message.body) > self._settings.max_answer_bytes:
                return DeadLetter("invalid", f"the answer is over {self._settings.max_answer_bytes:,} bytes")
            return _read_callback(fields)
        if key not in ROUTING_KEYS:
            return DeadLetter("invalid", f"the routing key is none of {', '.join(ROUTING_KEYS)}")
        address = Address.model_validate(fields)
        if self._settings.require_user_id and properties.user_id != address.business:
            return DeadLetter("wrong_user", "the message's user_id is not its business")
        if key in (CANCEL, FORGET):
            return (Cancel if key == CANCEL else Forget)(address.business, address.job_id)
        return self._submit(address, fields, properties.correlation_id, traceparent_of(properties))

    def _submit(
        self, address: Address, fields: dict[str, Any], correlation_id: str | None, traceparent: str | None
    ) -> NewJob | Rejection:
        try:
            return self._accept(Submit.model_validate(fields), correlation_id, traceparent)
        except ValidationError as error:
            failure = Failure("invalid_request", explain(error))
        except SplitError as error:
            failure = Failure(error.code, error.message)
        metadata = "{}"
        with suppress(ValueError):
            metadata = encode_metadata(fields.get("metadata"))
        return Rejection(
            Envelope(address.business, address.job_id, 0, 0, metadata), failure, correlation_id, traceparent
        )

    def _accept(self, job: Submit, correlation_id: str | None, traceparent: str | None) -> NewJob:
        plan, appendix = self._check_steps(job) or (None, {})
        asked = asked_of(job)
        source = self._accept_source(job.source, job.business, asked) if job.source else NO_SOURCE
        spec = JobSpec(
            job.rule,
            plan,
            job.include_text,
            job.progress,
            job.timeout_s,
            job.max_retries,
            encode_metadata(job.metadata),
            correlation_id,
            traceparent,
            tuple(step.task_type for step in job.then),
            bool(job.source and job.source.is_batch),
        )
        inputs = encode_inputs(appendix, [job.input, *(step.input for step in job.then)])
        hashed = fingerprint(source, asked)
        return NewJob(job.business, job.job_id, job.task_type, job.priority, hashed, spec, source, inputs, job.run_at)

    def _accept_source(self, source: Source, business: str, asked: bytes) -> bytes:
        """As it is stored. A batch's also keeps `asked`, to make its files' fingerprints with."""
        if source.url is not None:
            AllowList(self._settings.allowed_sources, business).check(source.url)
        if source.folder is not None:
            AllowList(self._settings.allowed_sources, business).check_folder(source.folder)
        keys = source.model_dump(exclude_none=True)
        return compact_large(keys | {"asked": asked.decode()} if source.is_batch else keys)

    def _check_steps(self, job: Submit) -> Preparation | None:
        earlier: list[Handler] = []
        prepared = None
        for task_type in job.task_type, *(step.task_type for step in job.then):
            handler = self._handler_of(task_type)
            prepared = handler.check(job, task_type, earlier) or prepared
            earlier.append(handler)
        return prepared

    def _handler_of(self, task_type: str) -> Handler:
        if task_type not in self._handlers:
            known = ", ".join(self._handlers)
            raise SplitError("unknown_task_type", f"task_type {task_type[:80]!r} is none of: {known}")
        return self._handlers[task_type]


def _read_callback(fields: dict[str, Any]) -> Resumption | DeadLetter:
    if not (token := parse_token(Callback.model_validate(fields).token)):
        return UNKNOWN_TOKEN
    try:
        return Resumption(token, issuer_of(token).encode_answer(fields))
    except ValueError as error:
        return DeadLetter("invalid", str(error))


def reject(job: NewJob, failure: Failure) -> Rejection:
    envelope = Envelope(job.business, job.job_id, 0, 0, job.spec.metadata)
    return Rejection(envelope, failure, job.spec.correlation_id, job.spec.traceparent)
