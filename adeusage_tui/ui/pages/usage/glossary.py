"""What the usage page's figures mean, for the help screen."""

GLOSSARY = {
    "Tokens": "In (uncached input), Out (output, reasoning included), Cached (read from the cache) and Written (to "
    "the cache), added up.",
    "Calls": "Answers from a model. A failed call that reported no usage is counted apart.",
    "Sessions": "Conversations with at least one call. A sub-agent belongs to its session.",
    "Cache saved": "What the cached tokens would have cost as plain input, less what they did cost.",
    "Hit": "The share of all input that was read from the cache.",
    "Per M, Per sess.": "Cost per million tokens of any kind, and per session.",
    "▲ ▼": "The change against the period before. One that is under way is compared up to the same day and time.",
    "≈ * ?": "After a model: priced like another of its family, by your own price in the config, or not at all.",
    "Project": "A repository, with its sub-folders and worktrees, across all CLIs.",
}
