"""Runs other processes' commands, one at a time, each with its own environment, folder and output. See warm_client."""

import io
import marshal
import os
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from memdb.cli import output
from memdb.cli.run import run
from memdb.cli.warm_client import READY
from memdb.models.embedders.choose import shared_local

IDLE_SECONDS = 600
INTERRUPTED = 130


def serve(descriptor: int, lock: int) -> None:
    """Until it has been idle for long, its socket is deleted, its code is replaced, or a command ends badly."""
    started = last_used = time.time()
    os.ftruncate(lock, 0)
    os.write(lock, b"%d\n" % os.getpid())
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with socket.socket(fileno=descriptor) as listener:
        address = Path(listener.getsockname())
        listener.settimeout(2)
        while time.time() - last_used < IDLE_SECONDS and address.exists():
            try:
                connection, _ = listener.accept()
            except TimeoutError:
                continue
            with connection, suppress(ConnectionError):  # The other side may have given up waiting.
                if _code_has_changed(started) or not _serve_one(connection):
                    break
            last_used = time.time()
        address.unlink(missing_ok=True)


def _code_has_changed(since: float) -> bool:
    files = (
        getattr(module, "__file__", None) for name, module in list(sys.modules.items()) if name.startswith("memdb")
    )
    try:
        return any(Path(file).stat().st_ctime > since for file in files if file)
    except OSError:
        return True


def _serve_one(connection: socket.socket) -> bool:
    """Returns whether this process is still fit for another."""
    connection.sendall(READY)
    size, streams, _, _ = socket.recv_fds(connection, 8, 2)
    if not size:
        return True
    with connection.makefile("rb") as stream:
        arguments, environment, folder, piped, encodings = marshal.loads(stream.read(int.from_bytes(size)))
    # A model's folder may be relative, and may have changed since the last command.
    if (model := environment.get("MEMDB_EMBEDDER")) and "://" not in model and Path(folder, model[:250]).exists():
        shared_local.cache_clear()
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    time.tzset()
    status, is_fit = 0, True
    with _standard_streams(piped, streams, encodings):
        try:
            with _interrupted_by_hangup(connection):
                run(arguments)
        except SystemExit as stop:
            status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        except Exception:
            traceback.print_exc()
            status, is_fit = 1, False
    os.chdir("/")
    with suppress(ConnectionError):
        connection.sendall(bytes([status]))
    return is_fit and status != INTERRUPTED


@contextmanager
def _standard_streams(piped: bytes, streams: list[int], encodings: list[tuple[str, str]]) -> Iterator[None]:
    for number, descriptor in enumerate(streams, start=1):
        os.dup2(descriptor, number)
        os.close(descriptor)
    sys.stdin = io.TextIOWrapper(io.BytesIO(piped))
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(io.BufferedWriter(io.FileIO(number, "w", closefd=False)), *encoding, line_buffering=True)
        for number, encoding in enumerate(encodings, start=1)
    )
    output.look_at_terminal()
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                stream.flush()
        # Whoever reads the output waits until it is closed here too.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
            os.dup2(nowhere.fileno(), 2)
        for stream in (sys.stdout, sys.stderr):
            stream.flush()  # What could not be written must not reach the next command.


@contextmanager
def _interrupted_by_hangup(connection: socket.socket) -> Iterator[None]:
    is_done, runner = threading.Event(), threading.get_ident()

    def watch() -> None:
        with suppress(OSError):
            connection.recv(1)
        if not is_done.is_set():
            signal.pthread_kill(runner, signal.SIGINT)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        is_done.set()
