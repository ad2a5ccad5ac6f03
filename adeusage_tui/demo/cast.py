"""The made-up developer's accounts, projects and tasks."""

from typing import NamedTuple

CONFIG = """
offline = true
machine = "laptop"

[[accounts]]
id = "work"
kind = "claude"
label = "work"
monthly_price = 200

[[accounts]]
id = "home"
kind = "claude"
folder = "~/.claude-home"
label = "home"
monthly_price = 20

[[clients]]
name = "Acme"
folders = ["/home/dev/code/storefront", "/home/dev/code/mobile-app", "/home/dev/code/design-system"]

[[clients]]
name = "Globex"
folders = ["/home/dev/code/billing-api", "/home/dev/code/data-pipeline"]

[limits]
probe = false

[budgets]
monthly = 800
"""


class DemoAccount(NamedTuple):
    account: str
    provider: str
    folder: str  # of its transcripts
    weight: int
    models: tuple[str, ...]
    earlier_model: str  # the main one until some months ago
    helper_model: str  # of its sub-agents; empty if it starts none


WORK = DemoAccount(
    "work",
    "claude",
    ".claude/projects",
    10,
    ("claude-opus-4-6", "claude-opus-4-6", "claude-sonnet-4-6"),
    "claude-opus-4-5",
    "claude-haiku-4-5",
)
HOME = DemoAccount("home", "claude", ".claude-home/projects", 3, ("claude-sonnet-4-6",), "claude-sonnet-4-5", "")
CODEX = DemoAccount(
    "codex", "codex", ".codex/sessions", 7, ("gpt-5.3-codex", "gpt-5.4"), "gpt-5.2-codex", "gpt-5.4-mini"
)
GEMINI = DemoAccount("gemini", "gemini", ".gemini/tmp", 2, ("gemini-3.1-pro-preview",), "gemini-2.5-pro", "")
ACCOUNTS = (WORK, HOME, CODEX, GEMINI)

# Each project's weight, and its tasks as a title and a branch.
PROJECTS = {
    "/home/dev/code/storefront": (
        8,
        (
            ("Fix checkout rounding", "fix/rounding"),
            ("Add gift cards", "feat/gift-cards"),
            ("Speed up product search", "perf/search"),
            ("Redesign the basket", "feat/basket"),
            ("Review the release", "main"),
        ),
    ),
    "/home/dev/code/billing-api": (
        6,
        (
            ("Migrate invoices to Postgres", "feat/postgres"),
            ("Retry failed webhooks", "fix/webhooks"),
            ("Add usage-based plans", "feat/metering"),
            ("Track down the flaky test", "main"),
        ),
    ),
    "/home/dev/code/mobile-app": (
        4,
        (("Sync drafts while offline", "feat/offline"), ("Fix the crash on rotation", "fix/rotation")),
    ),
    "/home/dev/code/infra": (3, (("Upgrade the cluster", "ops/upgrade"), ("Halve the CI time", "ops/ci"))),
    "/home/dev/code/design-system": (2, (("Add dark mode tokens", "feat/dark"), ("Audit focus states", "main"))),
    "/home/dev/code/data-pipeline": (2, (("Backfill order events", "main"), ("Dedupe customers", "fix/dedupe"))),
    "/home/dev/code/docs": (1, (("Rewrite the quick start", "main"),)),
}
HOME_PROJECTS = {
    "/home/dev/play/garden-planner": (2, (("Draw the planting calendar", "main"), ("Import seed lists", "main"))),
    "/home/dev/play/dotfiles": (1, (("Tidy the shell prompt", "main"),)),
}
# The role and the title of a sub-agent.
ERRANDS = (
    ("Explore", "Find the callers"),
    ("Explore", "Map the data model"),
    ("Plan", "Plan the change"),
    ("general-purpose", "Rewrite the tests"),
    ("general-purpose", "Update the docs"),
    ("reviewer", "Review the diff"),
)
