"""A proxy in front of the tests' PostgreSQL that loses what it is told to."""

import select
import socket
import threading
from contextlib import contextmanager, suppress

import psycopg
from psycopg.conninfo import make_conninfo

READY = b"Z\0\0\0\5"  # ends each of the server's replies


class Proxy:
    def __init__(self, url, listener):
        with psycopg.connect(url) as connection:
            self._upstream = connection.info.host, connection.info.port
        self._listener = listener
        self._trap = None
        self._sockets = []
        self.url = make_conninfo(
            url, host="127.0.0.1", port=listener.getsockname()[1], sslmode="disable", gssencmode="disable"
        )
        self.round_trips = self.losses = 0
        self.refuses = False

    def lose(self, what, of, then=lambda: None, times=1):
        """Hang up at the next request that holds the bytes `of`: before the server gets it, or once it has replied."""
        self._trap = [(what, of, then)] * times

    def hang_up(self):
        for end in self._sockets:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def serve(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._relay, args=(client,), daemon=True).start()

    def _dial(self):
        host, port = self._upstream
        if not host.startswith("/"):
            return socket.create_connection((host, port))
        server = socket.socket(socket.AF_UNIX)
        server.connect(f"{host}/.s.PGSQL.{port}")
        return server

    def _relay(self, client):
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(OSError), client, self._dial() as server:
            self._sockets.append(client)
            while not self.refuses:
                end = select.select([client, server], [], [])[0][0]
                if not (data := end.recv(1 << 20)):
                    return
                if end is server:
                    self.round_trips += data.count(READY)
                    client.sendall(data)
                elif self._trap and self._trap[0][1] in data:
                    self._spring(client, server, data)
                    return
                else:
                    server.sendall(data)

    def _spring(self, client, server, request):
        what, _, then = self._trap.pop()
        self.losses += 1
        if what == "reply":
            server.sendall(request)
            while data := (end := select.select([client, server], [], [])[0][0]).recv(1 << 20):
                if end is client:  # the rest of a pipeline
                    server.sendall(data)
                elif READY in data:
                    break
        if what == "delay":  # The client is cut off first, and its request arrives late.
            client.shutdown(socket.SHUT_RDWR)
        then()
        if what == "delay":
            server.sendall(request)
            server.recv(1 << 20)


@contextmanager
def proxied(url):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        proxy = Proxy(url, listener)
        threading.Thread(target=proxy.serve, daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.hang_up()
            with suppress(OSError):
                listener.shutdown(socket.SHUT_RDWR)
