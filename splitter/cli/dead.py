"""`splitter dead`: lists the messages that the service could not answer, or sends them to it again."""

import argparse
import asyncio
import logging
import sys
from dataclasses import asdict

from splitter.broker import dead_letters
from splitter.broker.connection import BrokerUnavailableError
from splitter.broker.dead_letters import Replay
from splitter.broker.topology import Topology
from splitter.cli.errors import CommandError
from splitter.cli.operating import a_limit, add_action
from splitter.cli.servers import find_broker
from splitter.cli.tables import one_line, print_json, print_line, print_table
from splitter.store.operators.wording import count

_PREVIEW_LENGTH = 60  # in a table


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    action = add_action(actions, "list", "list dead letters, oldest first, and leave them in their queue")
    action.add_argument("--limit", type=a_limit, default=100, metavar="N", help="at most N (default: %(default)s)")
    action.set_defaults(act=_list)
    action = add_action(actions, "replay", "send dead letters to the service again, each once")
    action.add_argument("ids", nargs="*", type=str.lower, metavar="ID", help="as `list` prints it (default: all)")
    action.add_argument(
        "--without-user",
        action="store_true",
        help="leave out the sender's user_id, which only a broker user with the tag `impersonator` may set; "
        "under SPLITTER_REQUIRE_USER_ID such a submit or cancel comes back, with its user lost",
    )
    action.set_defaults(act=_replay)


def run(arguments: argparse.Namespace) -> None:
    for library in "aiormq", "aio_pika":  # they log what they also raise
        logging.getLogger(library).setLevel(logging.CRITICAL)
    url, namespace = find_broker()
    try:
        asyncio.run(arguments.act(url, Topology(namespace), arguments))
    except BrokerUnavailableError as error:
        raise CommandError(one_line(f"the broker cannot be used: {error}")) from None


async def _list(url: str, topology: Topology, arguments: argparse.Namespace) -> None:
    letters = await dead_letters.read(url, topology, arguments.limit)
    if arguments.json:
        print_json(letters)
        return
    rows = (
        (letter.id, letter.routing_key, letter.user_id, letter.size, letter.reason, letter.preview[:_PREVIEW_LENGTH])
        for letter in letters
    )
    print_table([("ID", "ROUTING_KEY", "USER_ID", "SIZE", "REASON", "PREVIEW"), *rows])
    if len(letters) == arguments.limit:
        print("There may be more: raise --limit.", file=sys.stderr)


async def _replay(url: str, topology: Topology, arguments: argparse.Namespace) -> None:
    outcome = await dead_letters.replay(url, topology, arguments.ids, as_sender=not arguments.without_user)
    _print_replay(outcome, arguments.json)
    found = {letter.id for letter in outcome.sent} | {letter.id for letter, _ in outcome.kept}
    if missing := sorted(set(arguments.ids) - found):
        raise CommandError(one_line(f"no dead letter has the id {', '.join(missing)}"))
    if outcome.kept:
        raise CommandError(f"{count(len(outcome.kept), 'message')} stayed in {topology.dead}")


def _print_replay(outcome: Replay, as_json: bool) -> None:
    if as_json:
        print_json({"sent": outcome.sent, "kept": [asdict(letter) | {"cause": why} for letter, why in outcome.kept]})
        return
    print_line(f"Replayed {count(len(outcome.sent), 'message')}. Any that the service refuses again will come back.")
    print_table((letter.id, f"kept: {cause}") for letter, cause in outcome.kept)
