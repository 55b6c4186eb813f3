"""`splitter results`: sends a business's results again, or drops those that it does not take."""

import argparse

from splitter.cli.operating import a_name, add_action, with_database
from splitter.cli.tables import print_json, print_line
from splitter.store.database import Database
from splitter.store.operators import redelivery
from splitter.store.operators.wording import count


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    for name, act, summary in (
        ("resend", _resend, "send the latest result of each of a business's ended jobs again"),
        ("drop", _drop, "stop offering a business its unsent results; `resend` brings back all but rejections"),
    ):
        action = add_action(actions, name, summary)
        action.add_argument("business", type=a_name, metavar="BUSINESS")
        action.set_defaults(act=act)


def run(arguments: argparse.Namespace) -> None:
    with_database(lambda database: arguments.act(database, arguments))


async def _resend(database: Database, arguments: argparse.Namespace) -> None:
    results, parts = await redelivery.resend(database, arguments.business)
    if arguments.json:
        print_json({"business": arguments.business, "results": results, "parts": parts})
    else:
        print_line(f"Queued {count(results, 'result')} in {count(parts, 'part')} for {arguments.business}.")


async def _drop(database: Database, arguments: argparse.Namespace) -> None:
    parts = await redelivery.drop(database, arguments.business)
    if arguments.json:
        print_json({"business": arguments.business, "parts": parts})
    else:
        print_line(f"Dropped {count(parts, 'unsent part')} of {arguments.business}.")
