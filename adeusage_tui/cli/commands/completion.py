"""`adeusage completion`."""

from argparse import ArgumentParser, Namespace

EXAMPLES = (
    'eval "$(adeusage completion bash)"',
    "adeusage completion zsh > ~/.zfunc/_adeusage",
    "adeusage completion fish > ~/.config/fish/completions/adeusage.fish",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", type=str.lower, choices=("bash", "zsh", "fish", "tcsh"))


def run(arguments: Namespace) -> int:
    import shtab

    from adeusage_tui.cli.parser import build_parser

    print(shtab.complete(build_parser(), shell=arguments.shell))
    return 0
