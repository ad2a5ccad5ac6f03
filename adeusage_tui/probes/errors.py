"""Why an account has no reading, in our own words: a CLI's error text can hold URLs and response bodies."""

from typing import Literal, NamedTuple

Reason = Literal["not-installed", "no-subscription", "failed"]

NO_PLAN = ("api-key", "cloud")  # causes that only a change of login can end

# The keys are stored in the ledger.
ADVICE: dict[str, tuple[Reason, str]] = {
    "no-command": ("not-installed", "`{command}` is not on the PATH. Install {label}, or add its folder to the PATH."),
    "no-folder": ("not-installed", "{folder} does not exist. Run `{command}` once and sign in."),
    "signed-out": ("no-subscription", "Not signed in to a plan. Run `{command}` and sign in."),
    "api-key": ("no-subscription", "This login has no plan limits: it is an API key. A budget gives it a gauge."),
    "cloud": ("no-subscription", "This login has no plan limits: a cloud bills it. A budget gives it a gauge."),
    "no-limits": ("no-subscription", "This login reports no limits. Set a budget in the config to get a gauge."),
    "expired": ("failed", "The login was refused. Run `{command}` and sign in again."),
    "rate-limited": ("failed", "The server asked for fewer requests. Wait for the next try."),
    "unreachable": ("failed", "`{command}` could not fetch the limits. Check the network and the login."),
    "traffic-off": ("failed", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC is set. Run `adeusage statusline --install`."),
    "unsupported": ("failed", "This version of `{command}` cannot report its limits. Update it."),
    "no-start": ("failed", "`{command}` could not be started. Check that it runs in a terminal."),
    "exited": ("failed", "`{command}` exited without an answer. Check that it runs in a terminal, or update it."),
    "hung": ("failed", "`{command}` did not answer in time and was ended. Check the network."),
    "garbled": ("failed", "The answer of `{command}` could not be read. Update it and adeusage."),
}


class Unavailable(NamedTuple):
    reason: Reason
    message: str


def explain(cause: str, command: str, label: str, folder: str) -> Unavailable:
    reason, advice = ADVICE.get(cause, ADVICE["garbled"])
    return Unavailable(reason, advice.format(command=command, label=label, folder=folder))
