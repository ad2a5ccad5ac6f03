"""Plays a CLI from recorded frames, or misbehaves. Run as: stand_in.py SCRIPT LOG [the CLI's arguments]"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path


def install(home, name, script):
    """`script` is a file of frames, or a way to misbehave. Returns a function that lists the runs so far."""
    (home / f".{name}").mkdir(exist_ok=True)
    log, command = home / f"{name}.runs", home / "bin" / name
    start = f'"{sys.executable}" -IS "{__file__}" "{script}" "{log}"'
    if sys.platform == "win32":  # as npm installs a CLI there
        command.with_suffix(".cmd").write_text(f"@{start} %*\n")
    else:
        command.write_text(f'#!/bin/sh\nexec {start} "$@"\n')
        command.chmod(0o755)
    return lambda: [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


def replay(frames, with_headers):
    for line in frames.read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        if record["dir"] == "out":
            text = json.dumps(record["frame"])
            framed = f"Content-Length: {len(text)}\r\n\r\n{text}" if with_headers else f"{text}\n"
            sys.stdout.buffer.write(framed.encode())
            sys.stdout.buffer.flush()
            continue
        text = sys.stdin.buffer.readline()
        if with_headers:
            sys.stdin.buffer.readline()
            text = sys.stdin.buffer.read(int(text.split(b":")[1]))
        sent, recorded = json.loads(text), record["frame"]
        assert [sent.get(key) for key in ("method", "request")] == [recorded.get(key) for key in ("method", "request")]
    sys.stdin.read()


def main(script, log, *arguments):
    pids = [os.getpid()]
    if script == "hang":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        sleep = [sys.executable, "-IS", "-c", "import time; time.sleep(60)"]
        pids += [subprocess.Popen(sleep, start_new_session=away).pid for away in (False, True)]
    with open(log, "a") as file:
        print(
            json.dumps({"arguments": arguments, "env": dict(os.environ), "files": os.listdir(), "pids": pids}),
            file=file,
        )
    if script == "hang":
        time.sleep(60)
    elif script == "nonsense":
        print("<html>CANARY-ANSWER</html>", flush=True)
        sys.stdin.readline()
    elif script == "flood":
        while True:
            print("x" * 2**16, end="")
    elif script != "exit":
        replay(Path(script), "--headless" in arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
