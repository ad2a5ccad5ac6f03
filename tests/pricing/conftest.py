import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests += 1
        server.asked.set()
        server.may_answer.wait(20)
        self.send_response(server.status)
        for name, value in {"Content-Length": len(server.body), **server.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(server.body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.requests = 0
        self.asked = threading.Event()
        self.may_answer = threading.Event()
        self.may_answer.set()
        self.serve(b"")

    def serve(self, body, status=200, headers=None):
        self.body, self.status, self.headers = body, status, headers or {}

    def handle_error(self, *_):
        pass  # clients hang up on purpose


@pytest.fixture
def server(monkeypatch):
    """A web server on the loopback interface."""
    monkeypatch.setenv("no_proxy", "*")
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.may_answer.set()
        server.shutdown()
