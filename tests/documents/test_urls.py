import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from shared.web import client

NOTE = "Le bateau de Genève est arrivé."


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["User-Agent"]))
        body = NOTE.encode("cp1252")
        redirects = {
            "/moved": "/note",
            "/loop": "/loop",
            "/ftp": f"ftp://127.0.0.1:{self.server.server_port}/",
            "/inward": f"http://localhost:{self.server.server_port}/note",
        }
        if self.path == "/silent":
            self.server.finished.wait()
            return
        self.send_response(302 if self.path in redirects else 404 if self.path == "/gone" else 200)
        if self.path in redirects:
            self.send_header("Location", redirects[self.path])
        self.send_header("Content-Type", "text/plain; charset=windows-1252")
        self.send_header("Content-Length", str(len(body) + (self.path == "/cut")))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests = []
        server.finished = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


def test_a_url_is_read_under_our_own_name(server, read_all):
    (document,), failures = read_all(f"{server.url}/moved")
    assert (document.text, failures) == (NOTE, [])
    assert (document.file, document.url) == (f"{server.url}/moved", f"{server.url}/note")
    assert all(agent.startswith("pulsemap") for _, agent in server.requests)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/gone", "the server answered 404"),
        ("/loop", "more than 10 redirects"),
        ("/ftp", "not a web address"),
        ("/cut", "the download failed"),
    ],
)
def test_a_failed_download_is_named(server, read_all, path, cause):
    documents, (failure,) = read_all(server.url + path)
    assert documents == []
    assert failure.startswith(f"{server.url}{path}: ")
    assert cause in failure


def test_a_silent_server_is_given_up(server, read_all, monkeypatch):
    monkeypatch.setattr(client, "SILENCE_SECONDS", 0.05)
    assert "was silent" in read_all(f"{server.url}/silent")[1][0]


def test_size_is_limited(server):
    with pytest.raises(client.WebError, match="larger than 10 bytes"):
        client.download(f"{server.url}/note", io.BytesIO(), max_bytes=10)


def test_a_public_host_cannot_redirect_inward(server, read_all, monkeypatch):
    is_public_host = client.is_public_host
    monkeypatch.setattr(client, "is_public_host", lambda host: host == "127.0.0.1" or is_public_host(host))
    documents, (failure,) = read_all(f"{server.url}/inward")
    assert documents == []
    assert "a private or local address" in failure
    assert [path for path, _ in server.requests] == ["/inward"]


def test_nothing_is_fetched_because_content_asks(server, read_file):
    channel = "<channel><item><title>Sion</title></item></channel>"
    feed = f'<!DOCTYPE rss SYSTEM "{server.url}/dtd"><rss>{channel}</rss>'
    page = f'<html><body><iframe src="{server.url}/frame"></iframe><p>Sion</p></body></html>'
    assert [read_file(content)[0][0].text for content in (feed, page)] == ["Sion", "Sion"]
    assert server.requests == []
