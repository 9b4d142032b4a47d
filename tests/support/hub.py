"""A stand-in for the model hub, whose downloads can be slowed and held up."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

PIECE = 50_000


class Hub(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.repos = {}  # Each one's files, by name.
        self.pause = 0  # Seconds after each piece.
        self.starts = []  # Of each request for a file: its repository, and the byte that it asked for first.
        self.may_send = threading.Event()
        self.may_send.set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.may_send.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, start = self.server, int(self.headers.get("range", "bytes=0-")[6:-1])
        repo, _, name = urlsplit(self.path).path.removeprefix("/api/models")[1:].partition("/resolve/main/")
        if repo not in hub.repos or (name and name not in hub.repos[repo]):
            self.send_error(404)
            return
        if name:
            hub.starts.append((repo, start))
            body = hub.repos[repo][name][start:]
        else:
            files = [{"rfilename": each, "size": len(data)} for each, data in hub.repos[repo].items()]
            body = json.dumps({"siblings": files}).encode()
        with suppress(ConnectionError):  # The client may have stopped.
            hub.may_send.wait()
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            for position in range(0, len(body), PIECE):
                hub.may_send.wait()
                self.wfile.write(body[position : position + PIECE])
                time.sleep(hub.pause)

    def log_message(self, *_):
        """Silent."""
