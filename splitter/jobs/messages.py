"""The messages that business systems and converters send."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any, Required, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
    with_config,
)
from typing_extensions import TypedDict  # pydantic refuses the standard one before Python 3.12

from splitter.jobs.encoding import compact, compact_large

MAX_JOB_ID_LENGTH = 200
MAX_METADATA_BYTES = 16 * 2**10
MAX_INPUT_BYTES = 2**20
MAX_NEXT_STEPS = 8
MAX_PRIORITY = 9
PLACES = ("text", "base64", "url")  # where one document may be
_MAX_FIELDS = 100  # an error for each of a million unknown fields would take gigabytes

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
JobId = Annotated[str, Field(min_length=1, max_length=MAX_JOB_ID_LENGTH, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]


class _Message(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, fields: object) -> object:
        if not isinstance(fields, dict):
            return fields
        if len(fields) > _MAX_FIELDS and cls.model_config.get("extra") == "forbid":
            raise ValueError(f"has {len(fields):,} fields, most of them unknown")
        return _without_nulls(fields)

    def _require_one_of(self, *names: str) -> None:
        if sum(getattr(self, name) is not None for name in names) != 1:
            raise ValueError(f"give exactly one of {', '.join(names)}")


class Address(_Message):
    """Names a job. It is the whole of a cancel or a forget."""

    business: Name
    """Who sends the job. Its results go to the routing key `result.<business>`."""
    job_id: JobId
    """The sender's name for one version of one document."""


Filename = Annotated[str, Field(max_length=1024)]
Label = Annotated[str, Field(max_length=64)]
Sha256 = Annotated[str, Field(pattern=r"^[0-9A-Fa-f]{64}$")]


# No model, since making 100,000 of those would stop intake for a second.
@with_config(ConfigDict(strict=True, extra="forbid"))
class Item(TypedDict, total=False):
    """One file of a batch: a `name` for its job's id, and the keys of a source that is one document."""

    name: Required[str]
    text: str | None
    base64: str | None
    url: str | None
    filename: Filename | None
    format: Label | None
    encoding: Label | None
    sha256: Sha256 | None


class Source(_Message):
    """Exactly one of `text`, `base64` and `url` for a document, or of `folder` and `items` for a batch."""

    model_config = ConfigDict(extra="forbid")

    text: str | None = None
    """The document itself."""
    base64: str | None = None
    """A file's bytes."""
    url: str | None = None
    """An http, https, s3 or file URL that the service is allowed to read."""
    folder: str | None = None
    """A file or s3 URL. Each file under it becomes a job."""
    items: Annotated[list[Item], Field(fail_fast=True)] | None = None
    """Each becomes a job."""
    filename: Filename | None = None
    """Its extension helps to tell the format."""
    format: Label | None = None
    """The format, for content that has no signature."""
    encoding: Label | None = None
    """The encoding of a text file, in place of the detected one."""
    sha256: Sha256 | None = None
    """The job fails unless the source's bytes have this hash."""

    @property
    def is_batch(self) -> bool:
        return self.folder is not None or self.items is not None

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        self._require_one_of(*PLACES, "folder", "items")
        if self.is_batch and (self.filename or self.sha256):
            raise ValueError("filename and sha256 are for one file, not for a batch")
        return self

    @field_validator("items", mode="before")
    @classmethod
    def _few_fields_each(cls, items: object) -> object:
        if isinstance(items, list) and any(len(item) > _MAX_FIELDS for item in items if isinstance(item, dict)):
            raise ValueError(f"an item has over {_MAX_FIELDS} fields, most of them unknown")
        return items

    @field_validator("items")
    @classmethod
    def _one_file_a_name(cls, items: list[Item]) -> list[Item]:
        first: dict[str, int] = {}
        for index, item in enumerate(items):
            if not item["name"] or [*map(item.get, PLACES)].count(None) != len(PLACES) - 1:
                raise ValueError(f"give item {index} a name and exactly one of {', '.join(PLACES)}")
            if first.setdefault(item["name"], index) != index:
                raise ValueError(f"items {first[item['name']]} and {index} have the same name")
        return items


def _fits_as_input(value: object) -> object:
    _encode_within(value, MAX_INPUT_BYTES)
    return value


Input = Annotated[Any, AfterValidator(_fits_as_input)]


_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")


def _read_time(value: object) -> datetime:
    if isinstance(value, str) and _TIME.fullmatch(value.upper()):
        with suppress(ValueError, OverflowError):
            return datetime.fromisoformat(value.upper()).astimezone(UTC)
    raise ValueError("must be an RFC 3339 time with an offset, such as 2031-02-03T04:05:06+08:00")


class NextStep(_Message):
    """A step after the first."""

    model_config = ConfigDict(extra="forbid")

    task_type: str
    """The lane that it waits in, and the handler that runs it."""
    input: Input = None
    """For its handler. At most 1 MiB as compact JSON."""


class Submit(Address):
    """A job. A null field counts as absent."""

    model_config = ConfigDict(extra="forbid")

    source: Source | None = None
    """Required if a step splits."""
    rule: str = "auto"
    """The name of a rule."""
    options: dict[str, Any] = Field(default_factory=dict)
    """Overrides the rule's own options."""
    task_type: str = "split"
    """The lane whose slots the first step uses. It runs the handler of its name, and splits if there is none."""
    input: Input = None
    """For the first step's handler. At most 1 MiB as compact JSON."""
    then: list[NextStep] = Field(default_factory=list, max_length=MAX_NEXT_STEPS, fail_fast=True)
    """The steps that follow, in order."""
    priority: int = Field(default=5, ge=0, le=MAX_PRIORITY)
    """Higher runs first."""
    run_at: Annotated[datetime, BeforeValidator(_read_time)] | None = None
    """The job does not start before this time, and its age counts from then."""
    progress: bool = False
    """Send progress notes."""
    include_text: bool = False
    """Send the document text, which offsets index, with the result."""
    timeout_s: float = Field(default=300, gt=0, allow_inf_nan=False)
    """How long one run of a step may work."""
    max_retries: Annotated[int, Field(ge=0)] | None = None
    """Retries of each step: by default 3, or 15 for an unavailable source, converter or embedder."""
    metadata: dict[str, Any] = Field(default_factory=dict)
    """Echoed in every result part. At most 16 KiB as compact JSON."""

    @field_validator("options")
    @classmethod
    def _null_option_is_absent(cls, options: dict[str, Any]) -> dict[str, Any]:
        return _without_nulls(options)

    @field_validator("metadata")
    @classmethod
    def _can_be_echoed(cls, metadata: dict[str, Any]) -> dict[str, Any]:
        encode_metadata(metadata)
        return metadata


class Answer(_Message):
    """What a converter found: exactly one of `text`, `pages` and `error`."""

    text: str | None = None
    """The whole file, as Markdown."""
    pages: Annotated[list[str], Field(fail_fast=True)] | None = None
    """Markdown for each page from the first. Entries for pages with text of their own are ignored."""
    error: str | None = None
    """Why the file could not be converted."""

    @model_validator(mode="after")
    def _one_answer(self) -> Self:
        self._require_one_of("text", "pages", "error")
        return self

    def encode(self) -> bytes:
        """As it is stored."""
        return compact_large(_without_nulls({"text": self.text, "pages": self.pages, "error": self.error}))


class Callback(_Message):
    """An answer to a suspended job, sent through the broker. Its other fields are the answer."""

    token: str
    """The token that the job's handler gave out. A converter gets it with the file."""


def encode_metadata(metadata: object) -> str:
    """As compact JSON. Raises ValueError for what cannot be echoed."""
    if not isinstance(metadata, dict):
        raise ValueError("must be an object")
    return _encode_within(metadata, MAX_METADATA_BYTES).decode()


def _encode_within(value: object, max_bytes: int) -> bytes:
    try:
        encoded = compact(value)
    except RecursionError:
        raise ValueError("is nested too deeply") from None
    if len(encoded) > max_bytes:
        raise ValueError(f"is {len(encoded):,} bytes as compact JSON, over the limit of {max_bytes:,}")
    return encoded


def explain(error: ValidationError) -> str:
    """Names each bad field, and quotes no value: one may be a document or a secret."""
    return "; ".join(
        f"{'.'.join(map(str, fault['loc'])) or 'message'}: "
        + ("unknown field" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, "))
        for fault in error.errors(include_input=False, include_url=False)[:10]
    )


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
