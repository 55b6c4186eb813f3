"""`splitter rules`: a line on each rule, built in or from SPLITTER_RULES_DIR."""

import argparse

from splitter.library import rule_book
from splitter.resources import RULES


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "To add a rule, put NAME.toml in the folder that SPLITTER_RULES_DIR names."


def run(arguments: argparse.Namespace) -> None:
    rules = list(rule_book())
    width = max(len(rule.name) for rule in rules)
    for rule in rules:
        origin = "" if rule.path.parent == RULES else f" ({rule.path})"
        print(f"{rule.name:{width}}  {rule.description}{origin}")
