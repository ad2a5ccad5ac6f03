import socket
import socketserver
import threading

import pytest

from adeusage_tui.pricing.download import download


class Socks5(socketserver.StreamRequestHandler):
    """Accepts any destination, and answers in its place."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        self.rfile.read(4)
        self.server.asked_for = self.rfile.read(self.rfile.read(1)[0])
        self.rfile.read(2)
        self.wfile.write(b"\5\0\0\1" + socket.inet_aton("127.0.0.1") + b"\0\0")
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nproxied")


@pytest.mark.parametrize("scheme", ["socks5", "socks5h"])
def test_a_download_goes_through_a_socks_proxy(monkeypatch, scheme):
    with socketserver.TCPServer(("127.0.0.1", 0), Socks5) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:{proxy.server_address[1]}")
        monkeypatch.setenv("no_proxy", "[::1],::1,10.0.0.0/8")
        assert (download("http://prices.test/"), proxy.asked_for) == (b"proxied", b"prices.test")


def test_a_proxy_of_an_unknown_kind_is_named_without_its_password(monkeypatch, server):
    monkeypatch.delenv("no_proxy")
    monkeypatch.setenv("all_proxy", f"gopher://ada:secret@127.0.0.1:{server.server_port}")
    with pytest.raises(OSError, match="proxy") as raised:
        download(server.url)
    assert "secret" not in str(raised.value)
