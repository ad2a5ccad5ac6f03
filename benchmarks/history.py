"""Generates a Claude Code and Codex history whose true calls are known.

The lines have the shapes of real transcripts: an answer split over lines with partial counts, sub-agent files,
forks that repeat their parent, repeated Codex counters, and tool output with a long tail of sizes.
"""

import json
import os
import random
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

Line = dict[str, Any]

DAY_MS = 86_400_000
CLAUDE_MODELS = ("claude-opus-4-6", "claude-sonnet-4-6", "claude-sonnet-4-5-20250929")
SMALL_MODEL = "claude-haiku-4-5-20251001"
CODEX_MODELS = ("gpt-5.3-codex", "gpt-5.2-codex", "gpt-5.2")
CALLS_PER_PROMPT = 12
CONTEXT_LIMIT = 170_000
_WORDS = ("class", "yield", "usage", '"type"', "assistant", "naïve", "{", "}", "(", ")", "=", "\\w+", "42", "if", "in")


class TrueCall(NamedTuple):
    provider: str
    session: str
    at: int
    model: str
    folder: str
    input: int
    cache_read: int
    cache_write: int
    output: int


@lru_cache(1)  # several lines in a row have one time
def iso(at: int) -> str:
    return datetime.fromtimestamp(at / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def encode(line: Line) -> bytes:
    return json.dumps(line, separators=(",", ":"), ensure_ascii=False).encode() + b"\n"


class History:
    def __init__(self, seed: int | str = 1, text_scale: float = 1) -> None:
        self.truth: list[TrueCall] = []
        self._random = random.Random(seed)
        self._text_scale = text_scale
        rows = range(max(100, int(40_000 * text_scale)))
        self._code = "".join(f"    {' '.join(self._random.choices(_WORDS, k=10))}\n" for _ in rows)

    def write(self, home: Path, calls: int, days: int, end: int) -> Iterator[list[TrueCall]]:
        """Yields the true calls session by session, so that a long history need not be held in memory."""
        while calls > 0:
            number = min(39, int(self._random.expovariate(0.15)))
            folder = f"/home/dev/code/{('shop', 'api', 'docs', 'infra')[number // 10]}-{number % 10}"
            at = end - self._random.randrange(days * DAY_MS)
            length = min(3_000, 1 + int(self._random.lognormvariate(3.2, 1.3)))
            session = self._claude_session if self._random.random() < 0.65 else self._codex_session
            for name, lines in session(folder, at, length):
                (home / name).parent.mkdir(parents=True, exist_ok=True)
                (home / name).write_bytes(msgspec.json.Encoder().encode_lines(lines))
                written_at = min(datetime.fromisoformat(lines[-1]["timestamp"]).timestamp(), end / 1000)
                os.utime(home / name, (written_at, written_at))
            made, self.truth = self.truth, []
            calls -= len(made)
            yield made

    def new_id(self) -> str:
        """A random UUID, made much quicker than by the `uuid` module."""
        digits = f"{self._random.getrandbits(128):032x}"
        variant = "89ab"[int(digits[16], 16) % 4]
        return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-{variant}{digits[17:20]}-{digits[20:]}"

    def claude_thread(self, session: str, agent: str, folder: str, at: int, calls: int) -> Iterator[Line]:
        pick, context, parent = self._random, 0, None
        model = SMALL_MODEL if agent and pick.random() < 0.5 else pick.choice(CLAUDE_MODELS)

        def line(body: Line) -> Line:
            nonlocal parent
            head = {"parentUuid": parent, "isSidechain": bool(agent)} | ({"agentId": agent} if agent else {})
            parent = self.new_id()
            place = {"cwd": folder, "sessionId": session, "version": "2.1.70", "gitBranch": "main"}
            return head | body | {"uuid": parent, "timestamp": iso(at), "userType": "external"} | place

        for number in range(calls):
            if number % CALLS_PER_PROMPT == 0:
                at += pick.randrange(5_000, 400_000) if number else 0
                yield line({"type": "user", "message": {"role": "user", "content": self._text(150)}})
            at += pick.randrange(1_500, 20_000)
            fresh, written, output = pick.randrange(1, 60), pick.randrange(200, 4_000), pick.randrange(40, 1_500)
            context *= context < CONTEXT_LIMIT
            self.truth.append(TrueCall("claude", session, at, model, folder, fresh, context, written, output))
            answer, request, tool = self._token("msg_01"), self._token("req_011"), self._token("toolu_01")
            blocks = [
                {"type": "thinking", "thinking": self._text(200), "signature": self._filler(360)},
                {"type": "text", "text": self._text(80)},
                {"type": "tool_use", "id": tool, "name": "Bash", "input": {"command": self._text(150)}},
            ]
            for block in blocks[pick.randrange(3) :]:
                is_last, hour = block is blocks[-1], 0 if agent else written
                usage = {
                    "input_tokens": fresh,
                    "cache_creation_input_tokens": written,
                    "cache_read_input_tokens": context,
                    "cache_creation": {"ephemeral_5m_input_tokens": written - hour, "ephemeral_1h_input_tokens": hour},
                    "output_tokens": output if is_last else 8,
                    "service_tier": "standard",
                }
                message = {"model": model, "id": answer, "type": "message", "role": "assistant", "content": [block]}
                ending = {"stop_reason": "tool_use" if is_last else None, "stop_sequence": None, "usage": usage}
                yield line({"message": message | ending, "requestId": request, "type": "assistant"})
            context += written
            at += pick.randrange(50, 4_000)
            printed = self._text(1_100)
            result = {"role": "user", "content": [{"tool_use_id": tool, "type": "tool_result", "content": printed}]}
            echo = {"stdout": printed, "stderr": "", "interrupted": False}
            yield line({"type": "user", "message": result, "toolUseResult": echo})

    def codex_thread(self, session: str, folder: str, at: int, calls: int) -> Iterator[Line]:
        pick, context, model = self._random, 0, self._random.choice(CODEX_MODELS)
        kinds = ("input_tokens", "cached_input_tokens", "output_tokens", "reasoning_output_tokens", "total_tokens")
        total = dict.fromkeys(kinds, 0)

        def line(kind: str, /, **payload: object) -> Line:
            return {"timestamp": iso(at), "type": kind, "payload": payload}

        def window(seconds: int) -> Line:
            number, elapsed = divmod(at // 1000, seconds)
            used = round(80 * elapsed / seconds)
            return {"used_percent": used, "window_minutes": seconds // 60, "resets_at": (number + 1) * seconds}

        about = {"originator": "codex_cli_rs", "cli_version": "0.120.0", "source": "cli", "model_provider": "openai"}
        instructions = {"text": self._text(8_000)}
        yield line("session_meta", id=session, timestamp=iso(at), cwd=folder, **about, base_instructions=instructions)
        for number in range(calls):
            if number % CALLS_PER_PROMPT == 0:
                at, turn = at + pick.randrange(5_000, 400_000), self.new_id()
                yield line("event_msg", type="task_started", turn_id=turn)
                yield line("turn_context", turn_id=turn, cwd=folder, model=model, summary="auto")
                yield line("event_msg", type="user_message", message=self._text(150))
            at += pick.randrange(1_500, 20_000)
            fresh, output, tool = pick.randrange(200, 4_000), pick.randrange(40, 1_500), self._token("call_")
            context *= context < CONTEXT_LIMIT
            self.truth.append(TrueCall("codex", session, at, model, folder, fresh, context, 0, output))
            yield line("response_item", type="reasoning", summary=[], encrypted_content=self._filler(1_400))
            yield line("response_item", type="function_call", name="shell", arguments=self._text(150), call_id=tool)
            counts = (fresh + context, context, output, pick.randrange(output), fresh + context + output)
            last = dict(zip(kinds, counts, strict=True))
            total = {kind: total[kind] + last[kind] for kind in kinds}
            info = {"total_token_usage": total, "last_token_usage": last, "model_context_window": 258_400}
            limits = {"limit_id": "codex", "primary": window(18_000), "secondary": window(604_800), "plan_type": "pro"}
            yield line("event_msg", type="token_count", info=info, rate_limits=limits)
            context += fresh
            at += pick.randrange(50, 4_000)
            yield line("response_item", type="function_call_output", call_id=tool, output=self._text(2_200))
            if pick.random() < 0.5:
                yield line("event_msg", type="token_count", info=info, rate_limits=limits)

    def _claude_session(self, folder: str, at: int, calls: int) -> Iterator[tuple[str, list[Line]]]:
        pick, session, project = self._random, self.new_id(), f".claude/projects/{folder.replace('/', '-')}"
        lines = list(self.claude_thread(session, "", folder, at, calls))
        yield f"{project}/{session}.jsonl", lines
        for _ in range(calls // 40):
            agent, start = f"a{pick.getrandbits(64):016x}", at + pick.randrange(60_000, 600_000)
            own = self.claude_thread(session, agent, folder, start, pick.randrange(3, 30))
            yield f"{project}/{session}/subagents/agent-{agent}.jsonl", list(own)
        if pick.random() < 0.05:
            fork = self.new_id()
            yield f"{project}/{fork}.jsonl", [*lines, *self.claude_thread(fork, "", folder, at + DAY_MS, 10)]

    def _codex_session(self, folder: str, at: int, calls: int) -> Iterator[tuple[str, list[Line]]]:
        session, stamp = self.new_id(), iso(at)
        name = f"{stamp[:10].replace('-', '/')}/rollout-{stamp[:19].replace(':', '-')}-{session}.jsonl"
        yield f".codex/sessions/{name}", list(self.codex_thread(session, folder, at, calls))

    def _token(self, prefix: str) -> str:
        return f"{prefix}{self._random.getrandbits(96):024x}"

    def _filler(self, length: int) -> str:
        return "Q" * int(length * self._text_scale)

    def _text(self, median: int) -> str:
        length = min(len(self._code) - 1, 20 + int(self._random.lognormvariate(0, 1.3) * median * self._text_scale))
        start = self._random.randrange(len(self._code) - length)
        return self._code[start : start + length]
