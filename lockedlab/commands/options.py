"""Arguments that several commands share."""

from argparse import ArgumentParser
from pathlib import Path


def add_assignment(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ID", help="the assignment, such as 07-commands")


def add_class(parser: ArgumentParser, text: str, required: bool = True) -> None:
    """`--class DIR`, which a command reads as `options.folder`."""
    parser.add_argument(
        "--class", dest="folder", metavar="DIR", type=Path, required=required, help=text
    )
