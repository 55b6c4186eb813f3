"""`splitter serve`"""

import argparse

import uvloop

from splitter.cli.errors import CommandError
from splitter.service import logs
from splitter.service.process import serve
from splitter.settings import SettingError, Settings, load
from splitter.store.schema import MigrationError
from splitter.workers.parent import HandlerImportError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Settings come from the environment. SPLITTER_DATABASE_URL and SPLITTER_AMQP_URL are required; "
        "docs/settings.md has the rest."
    )


def run(arguments: argparse.Namespace) -> None:
    try:
        settings = load(Settings)
        logs.configure(settings.log_format, settings.log_level)
        uvloop.run(serve(settings))
    except (SettingError, HandlerImportError, MigrationError) as error:
        raise CommandError(str(error)) from None
