"""Serves a built site to this machine alone."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from gaborlab.common.refusal import Refusal

HOST = "127.0.0.1"


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    # Browsers refuse modules and WebAssembly of other types, and the system may not know these.
    extensions_map = {  # noqa: RUF012
        ".css": "text/css",
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
        ".woff2": "font/woff2",
    }

    def end_headers(self) -> None:
        # A rebuilt site shows at the next reload.
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder: Path, port: int) -> None:
        super().__init__((HOST, port), partial(Handler, directory=str(folder)))

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_port}/"

    def handle_error(self, request: object, client_address: object) -> None:
        """Browsers hang up on downloads that they no longer need, which is no error."""


def serve(folder: str | Path = "_site", port: int = 8000) -> None:
    """Serve until interrupted. Port 0 takes any free one."""
    if not Path(folder, "index.html").is_file():
        raise Refusal(f"There is no site in {folder}. Build one with `gaborlab site`.")
    try:
        server = Server(Path(folder), port)
    except (OSError, OverflowError) as error:
        raise Refusal(f"Cannot serve on port {port}: {error}. Choose another port.") from None
    with server:
        print(f"Serving {folder} at {server.url} (Ctrl-C stops it)", flush=True)
        server.serve_forever()
