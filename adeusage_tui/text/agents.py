"""An agent's state in words, the same on every screen."""

from typing import NamedTuple
from zoneinfo import ZoneInfo

from adeusage_tui.core.activity import Activity, Fill, Reason, State
from adeusage_tui.core.pace import used_percent
from adeusage_tui.text.dates import short_time, when
from adeusage_tui.text.figures import short_count


class _Words(NamedTuple):
    short: str  # for a narrow pane
    label: str
    sentence: str = ""


_WORDS: dict[tuple[State, Reason | None], _Words] = {
    ("working", None): _Words("working", "working"),
    ("working", "subagent"): _Words("working", "sub-agent works", "its turn is over, but a sub-agent works on"),
    ("waiting", None): _Words("needs you", "needs you"),
    ("waiting", "permission"): _Words("permission", "needs permission"),
    ("waiting", "question"): _Words("question", "needs an answer"),
    ("waiting", "turn-ended"): _Words("idle", "idle", "waits for the next prompt"),
    ("waiting", "interrupted"): _Words("idle", "idle: interrupted", "was interrupted, and waits for the next prompt"),
    ("waiting", "resumed"): _Words("idle", "idle: resumed", "was resumed, and waits for a prompt"),
    ("waiting", "no-prompt-yet"): _Words("idle", "idle: new", "waits for its first prompt"),
    ("stopped", "error"): _Words("error", "stopped: error", "stopped by an error"),
    ("stopped", "limit"): _Words("limit", "stopped: limit", "stopped by a limit"),
    ("stopped", "suspended"): _Words("suspended", "suspended", "its process is suspended"),
    ("ended", None): _Words("ended", "ended"),
    ("ended", "killed"): _Words("ended", "ended: killed", "its process is gone without a proper exit"),
    ("ended", "cleared"): _Words("ended", "ended: cleared", "its window went on to another session"),
    ("unknown", None): _Words("unknown", "unknown", "its files do not tell what it is doing"),
    ("unknown", "tool-or-permission"): _Words(
        "tool/asks", "in a tool or asking", "runs a tool or asks for permission; its files cannot tell which"
    ),
    ("unknown", "mid-turn"): _Words("mid-turn", "last seen mid-turn", "was in a turn; it may work, ask or be gone"),
    ("unknown", "turn-ended"): _Words("idle/gone", "idle or gone", "ended its turn; it may wait or be gone"),
    ("unknown", "interrupted"): _Words("idle/gone", "idle or gone", "was interrupted; it may wait or be gone"),
    ("unknown", "elsewhere"): _Words("elsewhere", "elsewhere", "is on another machine or in a container"),
}
_SIGNS: dict[State, str] = {"working": "●", "waiting": "◇", "stopped": "✕", "ended": "○", "unknown": "?"}
ASKING_SIGN = "◆"
NEARLY_FULL_PERCENT = 80


def state_sign(activity: Activity) -> str:
    return ASKING_SIGN if activity.asks else _SIGNS[activity.state]


def state_label(activity: Activity, now: int, zone: ZoneInfo, *, short: bool = False) -> str:
    if not activity.resets_at:
        return _words(activity).short if short else _words(activity).label
    if activity.resets_at <= now:
        return "limit over" if short else "limit has reset"
    reset = short_time(activity.resets_at, now, zone)
    return f"limit→{reset}" if short else f"limit until {reset}"


def state_sentence(activity: Activity, now: int, zone: ZoneInfo) -> str:
    words = _words(activity)
    if not activity.resets_at:
        return words.sentence or words.label
    verb = "resets" if activity.resets_at > now else "has reset"
    return f"{words.sentence}, which {verb} {when(activity.resets_at, now, zone)}"


def is_nearly_full(fill: Fill) -> bool:
    return used_percent(fill.used or 0) >= NEARLY_FULL_PERCENT


def fill_text(fill: Fill) -> str:
    """How full a context is: `48%`, `91%!` near the end, or its tokens where its size is not known."""
    if fill.used is None:
        return short_count(fill.tokens) if fill.tokens else "–"
    return f"{used_percent(fill.used)}%{'!' * is_nearly_full(fill)}"


def _words(activity: Activity) -> _Words:
    return _WORDS.get((activity.state, activity.reason)) or _WORDS[activity.state, None]
