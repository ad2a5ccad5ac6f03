"""The commands, and the parser that is built from their modules."""

import argparse
from importlib import import_module
from typing import NoReturn

from adeusage_tui import __version__
from adeusage_tui.core.errors import InputError

# Each command's module has EXAMPLES, add_arguments(parser) and run(arguments).
COMMANDS = {
    "summary": "cost and tokens of a period",
    "limits": "how much of each plan is left",
    "agents": "what each open agent is doing, and which needs you",
    "check": "exit with 0 if there is room to start more work",
    "tasks": "what each task cost, most expensive first",
    "calls": "the calls of one task",
    "context": "what filled the context, and what each part cost",
    "savings": "what would have saved money, and what to change",
    "name": "give a task a name of your own",
    "status": "one line for a tmux or shell status bar",
    "statusline": "Claude Code's status line, which also keeps its limit readings",
    "collect": "scan, sync, probe and alert once, or have the system do so regularly",
    "export": "write the ledger to a file",
    "import": "merge exported files into the ledger",
    "forget": "remove a project or a period for good",
    "doctor": "what was found, skipped and unpriced",
    "config": "print a commented config file",
    "schema": "print the JSON Schema of a --json output",
    "completion": "print a shell's completion script",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def build_parser(only: str | None = None) -> argparse.ArgumentParser:
    """The parser of all commands. With `only`, no other command's module is imported, and with "" none is."""
    parser = _Parser(
        prog="adeusage",
        description="What your coding agents cost, and how much of your plan is left. "
        "Without a command it opens the dashboard.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"adeusage {__version__}")
    _describe(parser, "dashboard")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, purpose in ({only: COMMANDS[only]} if only else COMMANDS).items():
        command = commands.add_parser(
            name, help=purpose, description=f"adeusage {name}: {purpose}.", allow_abbrev=False
        )
        if only in (None, name):
            _describe(command, "import_" if name == "import" else name)
    return parser


def parse(words: list[str]) -> argparse.Namespace:
    """The command's arguments. Options before a command count for it too, as in `adeusage --offline summary`."""
    named = [word for word in words if word in COMMANDS]
    if not named:
        parser = build_parser(only="")
    elif words[0] in COMMANDS:
        parser = build_parser(only=words[0])
    else:  # the word may be a command after some options, or an option's value
        parser = build_parser()
    arguments = parser.parse_args(words)
    if arguments.module != "dashboard" and words[0] not in COMMANDS:
        at = words.index(arguments.module.rstrip("_"))
        arguments = parser.parse_args([words[at], *words[:at], *words[at + 1 :]])
    return arguments


def _describe(parser: argparse.ArgumentParser, module_name: str) -> None:
    module = import_module(f"adeusage_tui.cli.commands.{module_name}")
    module.add_arguments(parser)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "examples:\n" + "".join(f"  {example}\n" for example in module.EXAMPLES)
    parser.set_defaults(module=module_name)
