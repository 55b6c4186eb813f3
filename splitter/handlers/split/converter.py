"""Handing a scan to the converter, which answers later."""

from collections.abc import Mapping

from splitter.document.errors import SplitError
from splitter.jobs.errors import BusyError, UnavailableError
from splitter.readers.file import File
from splitter.sources.address import parse

UNNAMED = "document"  # a form's part counts as a file only if it has a name


def request_conversion(
    url: str, file: File, pages: list[int], token: str, callback_url: str, headers: Mapping[str, str]
) -> None:
    """Returns once the converter has taken the file. Raises UnavailableError if a retry may help, else SplitError."""
    # Imported here, so that only a worker that meets a scan pays for them.
    from urllib3 import encode_multipart_formdata

    from splitter.sources import transport

    # The file goes last, so that a converter can refuse on the other fields before it has read it.
    body, content_type = encode_multipart_formdata(
        {
            "token": token,
            "callback_url": callback_url,
            "pages": ",".join(map(str, pages)),
            "file": (file.filename or UNNAMED, file.data),
        }
    )
    try:
        with transport.request("POST", parse(url), {**headers, "Content-Type": content_type}, body) as response:
            status, wait = response.status, transport.retry_after(response)
    except transport.NetworkError as error:
        raise UnavailableError("converter_unavailable", f"could not reach the converter: {error}") from None
    if 200 <= status < 300:
        return
    message = f"the converter answered {transport.describe(status)}"
    if status == 429:
        raise BusyError("converter_unavailable", message, wait)
    if transport.may_pass(status):
        raise UnavailableError("converter_unavailable", message, wait)
    raise SplitError("converter_failed", message)
