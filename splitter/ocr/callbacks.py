"""Send answers to the services that this converter was told of, and to no other address."""

import re
from collections.abc import Iterable, Mapping
from http import HTTPStatus

import aiohttp
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_random_exponential
from yarl import URL

from splitter.ocr.programs import OcrError

PATIENCE_S = 900  # long enough for a service to be restarted or upgraded
LONGEST_PAUSE_S = 30
REQUEST_S = 120

_TOKEN = re.compile(r"[\w-]{1,200}", re.ASCII)


class UndeliveredError(Exception):
    """The service could not take the answer, and may later. The message holds no URL, as that has the token in it."""


class Services:
    def __init__(self, urls: Iterable[str]) -> None:
        self.urls = [_parse_service(url) for url in urls]

    def callback(self, url: str, token: str) -> URL | None:
        """The address to answer at, if `url` is the one that a known service has for this token."""
        try:
            given = URL(url)
        except ValueError:
            return None
        known = (service / "callbacks" / token for service in self.urls if _TOKEN.fullmatch(token))
        return next((address for address in known if str(address) == str(given)), None)


async def deliver(url: URL, answer: Mapping[str, object]) -> int:
    """Returns the service's final status. Raises UndeliveredError once retrying has taken too long."""
    status = await _post(url, answer)
    if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:  # the job would otherwise wait for its deadline
        return await _post(url, {"error": "the text of the file is more than the service takes"})
    return status


@retry(
    retry=retry_if_exception_type(UndeliveredError),
    wait=wait_random_exponential(multiplier=0.5, max=LONGEST_PAUSE_S),
    stop=stop_after_delay(PATIENCE_S),
    reraise=True,
)
async def _post(url: URL, answer: Mapping[str, object]) -> int:
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(REQUEST_S)) as session,
            session.post(url, json=answer, allow_redirects=False) as response,
        ):
            status = response.status
    except (aiohttp.ClientError, TimeoutError) as error:
        raise UndeliveredError(type(error).__name__) from None
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status in (
        HTTPStatus.REQUEST_TIMEOUT,
        HTTPStatus.TOO_MANY_REQUESTS,
    ):
        raise UndeliveredError(f"status {status}")
    return status


def _parse_service(text: str) -> URL:
    problem = OcrError("a service must be a URL such as http://127.0.0.1:8080, with no query")
    try:
        url = URL(text.strip().rstrip("/"))
    except ValueError:
        raise problem from None
    if url.scheme not in ("http", "https") or not url.host or url.query_string or url.fragment:
        raise problem
    return url
