"""The messages that the service sends, as their readers see them. A field that a later release adds is ignored."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from splitter.jobs.messages import JobId, Name
from splitter.jobs.progress import Stage


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


OPTIONAL_LISTS = ("outline", "annotations", "removed")  # of a result; absent unless an option asks for them


class Chunk(_Value):
    """A piece of the document text. A parent has the same fields."""

    index: int
    """Its place in the document, from 0."""
    id: str
    """A hash of its content, unique within one result."""
    text: str
    """The document text from `start` to `end`."""
    start: int
    """The offset of its first character, in Unicode code points."""
    end: int
    """The offset just past its last character."""
    context: str
    """Goes in front of `text` so that it can stand alone: a table's header, a question or the headings."""
    size: int
    """Of `context` and `text` together, in characters or tokens."""
    headings: list[str]
    """The headings that it stands under, outermost first."""
    pages: list[int] | None = Field(min_length=2, max_length=2)
    """Its first and last page or slide, from 1."""
    parent: int | None
    """The `index` of the parent that holds it."""
    section: int | None = None
    """With the option `outline`: the index there of the innermost node that holds it, or null if none does."""
    locations: list[dict[str, Any]] | None = None
    """With the option `locations`: its stretches, each with `start`, `end` and keys for its place in the source."""
    new: bool | None = None
    """With the option `previous`: whether its id is not among them."""
    extra: dict[str, Any] = Field(default_factory=dict)
    """What later steps added, such as `embedding`. Absent if they added nothing."""


class DocumentInfo(_Value):
    """What the service learnt of the document."""

    format: str
    """What it was read as, such as `markdown` or `pdf`."""
    characters: int
    """The length of the document text, in Unicode code points."""
    sha256: str
    """The hash of the source's bytes."""
    encoding: str | None
    """The encoding that a text file was read with."""
    pages: int | None
    """How many pages or slides it has."""
    page_starts: list[int] | None
    """The offset at which each page begins. Only the first part has it."""
    pictures: int = 0
    """How many pictures in a PDF, a Word file or slides were not read."""
    rule: str
    """The rule that cut it. For `auto`, the one that was chosen."""
    splitter_version: str
    """The release that cut it."""


class Problem(_Value):
    """An error or a warning."""

    code: str
    """For programs. Later releases may add codes."""
    message: str
    """For people."""
    task_type: str | None = None
    """In a job's failure: the step that failed."""


class _Event(_Value):
    business: Name
    """Whose job it is."""
    job_id: JobId
    """As the business named it."""


class Result(_Event):
    """How a job ended, with all of its parts joined."""

    batch: JobId | None = None
    """The `job_id` of the batch that started this job. Absent from other results."""
    status: Literal["succeeded", "failed", "cancelled", "rejected"]
    """A job that was `rejected` was never stored."""
    revision: int = Field(ge=0)
    """1, and one more each time an ended job runs again. Keep the highest. A rejection has 0."""
    attempts: int = Field(ge=0)
    """The first try and its retries."""
    chunk_count: int = Field(ge=0)
    """The number of chunks in all the parts together."""
    chunks: list[Chunk]
    """In document order."""
    parents: list[Chunk]
    """The larger chunks that the option `parent_size` asks for."""
    outline: list[dict[str, Any]] | None = None
    """With the option `outline`: headings and provisions, as `number`, `title`, `level`, `parent`, `start`, `end`."""
    annotations: list[dict[str, Any]] | None = None
    """With the option `annotations`: changes, comments and notes, as `kind`, `text`, `author`, `start`, `end`."""
    removed: list[str] | None = None
    """With the option `previous`: those of its ids that no chunk has now."""
    text: str | None
    """The document text, if the job set `include_text`."""
    output: Any = None
    """What the job's last handler besides a split returned, or a batch's summary. Only the first part has it."""
    document: DocumentInfo | None
    """Null unless the job succeeded with a split."""
    warnings: list[Problem]
    """What the result lacks, such as scanned pages."""
    error: Problem | None
    """Why the job failed or was rejected."""
    metadata: dict[str, Any]
    """The job's own."""


class ResultPart(Result):
    """One message of a result. It holds a share of `text` and of each list but `warnings`, and the rest in full."""

    type: Literal["result"]
    part: int = Field(ge=1)
    """Its number, from 1. Parts may arrive in any order."""
    parts: int = Field(ge=1)
    """How many parts the result has."""


class Progress(_Event):
    """How far a job has come. Notes may be lost."""

    type: Literal["progress"]
    attempt: int = Field(ge=0)
    """Which attempt is working."""
    stage: str = Field(examples=[stage.value for stage in Stage])
    """What a split is doing, or the task type of another step. Later releases may add stages."""
    percent: int = Field(ge=0, le=100)
    """Of the present step."""
