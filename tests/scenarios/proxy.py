"""What stands between the clients and the server. It records each request, and spoils some."""

import json
import threading
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer

from server import Clock, Reply, Server

Deliver = Callable[[], Reply]


def lose_reply(deliver: Deliver) -> None:
    deliver()


def cut_reply(deliver: Deliver) -> Reply:
    """The headers still promise the whole body."""
    reply = deliver()
    return Reply(reply.status, reply.headers, reply.body[:20])


def gateway_timeout(deliver: Deliver) -> Reply:
    deliver()
    return Reply(504, {}, b'{"message":"Endpoint request timed out"}')


def later_outcome(deliver: Deliver) -> Reply:
    """What a later server might say of a purchase."""
    reply = json.loads(deliver().body) | {"outcome": "under-review"}
    return Reply(200, {}, json.dumps(reply).encode())


# Each takes the place of one request. With None, the connection closes unanswered.
FAULTS: dict[str, Callable[[Deliver], Reply | None]] = {
    "none": lambda deliver: deliver(),
    "lose-request": lambda _: None,
    "lose-reply": lose_reply,
    "cut-reply": cut_reply,
    "gateway-timeout": gateway_timeout,
    "later-outcome": later_outcome,
    "request-timeout": lambda _: Reply(408, {}, b""),
    "throttle": lambda _: Reply(429, {"retry-after": "10"}, b'{"message":"Too Many Requests"}'),
    "wifi-page": lambda _: Reply(200, {}, b"<html>Sign in to this Wi-Fi</html>"),
    "wifi-json": lambda _: Reply(200, {}, b'{"captive":true}'),
    "json-null": lambda _: Reply(200, {}, b"null"),
}


@dataclass
class Exchange:
    at: int
    route: str
    headers: dict[str, str]
    body: dict
    reply: Reply | None = None


class Proxy:
    def __init__(self, clock: Clock, server_for: Callable[[str], Server]) -> None:
        self.exchanges: list[Exchange] = []
        self.faults: dict[str, deque[str]] = defaultdict(deque)
        self.is_down = False
        self._clock = clock
        self._server_for = server_for
        self._listener = HTTPServer(("127.0.0.1", 0), handler_of(self._answer))
        self.url = f"http://127.0.0.1:{self._listener.server_port}"
        threading.Thread(target=self._listener.serve_forever, args=(0.01,), daemon=True).start()

    def close(self) -> None:
        self._listener.shutdown()
        self._listener.server_close()

    def _answer(self, path: str, headers: dict[str, str], body: bytes) -> Reply | None:
        route = path.removeprefix("/v1/")
        exchange = Exchange(self._clock.now, route, headers, json.loads(body))
        self.exchanges.append(exchange)
        if not self.is_down:
            fault = FAULTS[self.faults[route].popleft() if self.faults[route] else "none"]
            server = self._server_for(route)
            exchange.reply = fault(lambda: server.send("POST", path, body, headers))
        return exchange.reply


def handler_of(answer: Callable[[str, dict[str, str], bytes], Reply | None]) -> type:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            headers = {name.lower(): value for name, value in self.headers.items()}
            body = self.rfile.read(int(headers["content-length"]))
            if reply := answer(self.path, headers, body):
                self.send_response_only(reply.status)
                framing = {"content-length": str(len(reply.body)), "connection": "close"}
                for name, value in (framing | reply.headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply.body)

    return Handler
