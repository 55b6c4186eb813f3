"""`splitter ocr`"""

import argparse
import logging
import os
import re

from aiohttp import web

from splitter.cli.errors import CommandError
from splitter.ocr.callbacks import Services
from splitter.ocr.programs import OcrError
from splitter.ocr.server import Converter
from splitter.ocr.tesseract import Tesseract
from splitter.readers.file import MAX_SOURCE_BYTES
from splitter.service import logs

DEFAULT_SERVICE = "http://127.0.0.1:8080"
SLOTS_PER_CORE = 2  # so that a core has work while a file is on its way in, or its answer on the way out
LAST_UPLOADS_S = 2  # how long a stop waits for files that are still arriving

log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8090, help="default: %(default)s")
    parser.add_argument(
        "--service",
        action="append",
        metavar="URL",
        help=f"a service that may be called back; repeat for more (default: SPLITTER_PUBLIC_URL, or {DEFAULT_SERVICE})",
    )
    parser.add_argument("--languages", default="chi_sim+eng", help="as Tesseract names them (default: %(default)s)")
    parser.epilog = "Set the service's SPLITTER_CONVERTER_URL to http://HOST:PORT/convert."


def run(arguments: argparse.Namespace) -> None:
    try:
        services = Services(arguments.service or [os.environ.get("SPLITTER_PUBLIC_URL") or DEFAULT_SERVICE])
        tesseract = Tesseract(re.split(r"[+,\s]+", arguments.languages.strip()))
    except OcrError as error:
        raise CommandError(str(error)) from None
    slots = SLOTS_PER_CORE * len(os.sched_getaffinity(0))
    address = f"{arguments.host}:{arguments.port}"
    known = ", ".join(str(url.with_user(None)) for url in services.urls)
    logs.configure("text", "info")
    try:
        web.run_app(
            Converter(tesseract, services, slots, MAX_SOURCE_BYTES).application(),
            host=arguments.host,
            port=arguments.port,
            shutdown_timeout=LAST_UPLOADS_S,
            print=lambda _: log.info("listening on %s with %d slots, for %s", address, slots, known),
        )
    except (OSError, OverflowError) as error:
        raise CommandError(f"cannot listen on {address}: {error}") from None
