"""The service's settings, read from `SPLITTER_*` environment variables."""

import ipaddress
from typing import Annotated, Literal, Self, TypeVar
from urllib.parse import parse_qsl, urlsplit

import pydantic_settings
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    DirectoryPath,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from splitter.jobs.messages import Name
from splitter.sources.allow_list import parse_prefixes

PREFIX = "SPLITTER_"
MiB = 2**20
ANY_OTHER = "*"  # in BUSINESS_LIMITS, each business that is not named
_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
_TEN_YEARS_S = 10 * 365 * 86400  # keeps every deadline within PostgreSQL's dates

Seconds = Annotated[float, Field(ge=0, le=_TEN_YEARS_S)]


def _url(*schemes: str, needs_host: bool = True) -> AfterValidator:
    def check(url: str) -> str:
        try:
            parts = urlsplit(url)
            # Reading a port checks it. A server's URL may have several hosts, and a database's none, for a socket.
            ports = [urlsplit(f"//{host}").port for host in parts.netloc.rpartition("@")[2].split(",")]
            valid = parts.scheme in schemes and 0 not in ports and bool(parts.hostname or not needs_host)
        except ValueError:  # whose text may quote the password
            valid = False
        if not valid:
            raise ValueError(f"must be a URL like {schemes[0]}://host:port/..., with special characters %-encoded")
        return url

    return AfterValidator(check)


def _as_asyncpg_reads_it(url: str) -> str:
    """Its own errors would come later, and may quote the password."""
    parts = urlsplit(url)
    if parts.netloc.count("@") > 1:
        raise ValueError("must have an @ in the user name or password written as %40")
    for name, value in parse_qsl(parts.query, keep_blank_values=True):
        if not value:
            raise ValueError("has a parameter with no value")
        if name == "sslmode" and value not in _SSL_MODES:
            raise ValueError(f"must have one of these for sslmode: {', '.join(_SSL_MODES)}")
    return url


def _fits_a_header(key: str) -> str:
    key = key.strip()  # one that was read from a file ends in a line break
    if not (key.isascii() and key.isprintable()):
        raise ValueError("must be printable ASCII")
    return key


DatabaseUrl = Annotated[str, _url("postgresql", "postgres", needs_host=False), AfterValidator(_as_asyncpg_reads_it)]
HttpUrl = Annotated[str, _url("http", "https")]


class SettingError(Exception):
    """A setting is missing or wrong. The message names it, and never quotes it."""


class BusinessLimit(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    slots: NonNegativeInt | None = None
    per_second: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    waiting: Annotated[int, Field(ge=0, lt=2**63)] | None = None


class _Environment(pydantic_settings.BaseSettings):
    model_config = pydantic_settings.SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)


class DatabaseSettings(_Environment):
    database_url: DatabaseUrl = Field(repr=False)


class BrokerSettings(_Environment):
    amqp_url: Annotated[str, _url("amqp", "amqps")] = Field(repr=False)
    namespace: str = Field(default="splitter", pattern=r"^[A-Za-z0-9_.-]{1,48}$")


class Settings(DatabaseSettings, BrokerSettings):
    capacity: dict[Name, NonNegativeInt] = Field(default={"split": 5})
    processes: PositiveInt | None = None
    business_limits: dict[Annotated[str, Field(pattern=r"^([A-Za-z0-9_-]{1,64}|\*)$")], BusinessLimit] = Field(
        default={}
    )
    aging_s: Seconds = 0

    allowed_sources: list[str] = Field(default=[], repr=False)
    s3_instance_credentials: bool = False
    rules_dir: DirectoryPath | None = None
    tokenizers: list[str] = Field(default=["cl100k_base", "o200k_base"])
    require_user_id: bool = False

    http_host: str = "127.0.0.1"
    http_port: int = Field(default=8080, ge=1, le=65535)
    http_socket: NonNegativeInt | None = None
    public_url: HttpUrl | None = None
    admin_token: str | None = Field(default=None, repr=False)

    converter_url: HttpUrl | None = Field(default=None, repr=False)
    callback_timeout_s: Seconds = Field(default=3600, gt=0)

    embedder_url: HttpUrl | None = Field(default=None, repr=False)
    embedder_model: str | None = None
    embedder_key: Annotated[str, AfterValidator(_fits_a_header)] | None = Field(default=None, repr=False)
    embedder_batch: PositiveInt = 32

    lease_s: Seconds = Field(default=30, ge=1)
    max_timeout_s: Annotated[Seconds, Field(gt=0)] | None = None
    drain_s: Seconds = 30
    retention_days: float = Field(default=7, ge=0, le=36500)

    max_source_bytes: PositiveInt = 256 * MiB
    max_result_bytes: PositiveInt = 512 * MiB
    worker_memory_bytes: int = Field(default=4096 * MiB, ge=64 * MiB)

    log_format: Annotated[Literal["text", "json"], BeforeValidator(str.lower)] = "text"
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"

    @field_validator("capacity")
    @classmethod
    def _has_a_slot(cls, capacity: dict[str, int]) -> dict[str, int]:
        if not any(capacity.values()):
            raise ValueError("needs at least one slot in all")
        return capacity

    @field_validator("allowed_sources")
    @classmethod
    def _are_prefixes(cls, prefixes: list[str]) -> list[str]:
        parse_prefixes(tuple(prefixes))
        return prefixes

    @model_validator(mode="after")
    def _converter_can_call_back(self) -> Self:
        if self.converter_url and not self.public_url and not _is_loopback(self.converter_url):
            raise ValueError(f"{PREFIX}PUBLIC_URL: must be set, since the converter is not on loopback")
        return self

    @property
    def max_answer_bytes(self) -> int:
        """A converter's answer passes through the instance's own memory, unlike a source."""
        return min(self.max_source_bytes, 64 * MiB)

    @property
    def own_url(self) -> str:
        """Where converters and operators reach this instance."""
        if self.public_url:
            return self.public_url.rstrip("/")
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.http_host, self.http_host)
        return f"http://[{host}]:{self.http_port}" if ":" in host else f"http://{host}:{self.http_port}"


_S = TypeVar("_S", bound=_Environment)


def load(kind: type[_S]) -> _S:
    """Reads the environment, or raises SettingError."""
    try:
        return kind()
    except ValidationError as error:
        raise SettingError("\n".join(_name(fault["loc"], fault["msg"]) for fault in error.errors())) from None
    except pydantic_settings.SettingsError as error:
        # It has no attribute for the field, which its text quotes.
        field = next(name for name in kind.model_fields if f'"{name}"' in str(error))
        raise SettingError(_name((field,), f"is not JSON: {error.__cause__}")) from None


def _name(location: tuple[int | str, ...], problem: str) -> str:
    problem = problem.removeprefix("Value error, ").replace("Field required", "must be set")
    if not location:
        return problem
    field, *inner = map(str, location)
    return f"{'.'.join([PREFIX + field.upper(), *inner])}: {problem}"


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
