"""Small Claude Code transcripts whose calls a test can count by hand."""

from benchmarks.history import encode, iso

NOON = 1_797_508_800_000  # 2026-12-17T12:00Z


def answer(number, at=NOON, *, output=10, model="claude-sonnet-4-6", session="s1", folder="/code/shop", text="hi"):
    usage = {"input_tokens": 1, "output_tokens": output}
    message = {"id": f"msg_01{number:022}", "model": model, "content": [{"type": "text", "text": text}], "usage": usage}
    return encode({"type": "assistant", "message": message, "timestamp": iso(at), "sessionId": session, "cwd": folder})


def append(home, *lines, name="s1", place=".claude"):
    path = home / place / "projects/p" / f"{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(b"".join(lines))
    return path
