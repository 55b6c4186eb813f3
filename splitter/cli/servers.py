"""How commands find the servers: by the settings, or else through a running `splitter dev`."""

import os

from splitter.cli.errors import CommandError
from splitter.dev import running
from splitter.settings import PREFIX, BrokerSettings, DatabaseSettings, SettingError, load


def find_database() -> str:
    """The database's URL."""
    try:
        return load(DatabaseSettings).database_url
    except SettingError as error:
        return _development(error).database_url


def find_broker() -> tuple[str, str]:
    """The broker's URL and the namespace."""
    try:
        settings = load(BrokerSettings)
    except SettingError as error:
        urls = _development(error)
        return urls.amqp_url, urls.namespace
    return settings.amqp_url, settings.namespace


def _development(error: SettingError) -> running.Urls:
    # Whoever names one server means that deployment, and must not act on another by accident.
    if any(os.environ.get(PREFIX + name) for name in ("DATABASE_URL", "AMQP_URL")):
        raise CommandError(str(error))
    if urls := running.find():
        return urls
    raise CommandError(f"{error}, unless `splitter dev` is running")
