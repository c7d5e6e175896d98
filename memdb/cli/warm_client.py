"""Hands a quick command to a process that has the code and the model loaded, and starts that process if need be.

Every command pays for the imports here, so they are few.
"""

import io
import marshal
import os
import socket
import stat
import sys
import zlib

READS = {"recall", "history", "context", "profile", "list-cards", "list-keys", "list-threads", "get-cards", "find-text"}
WRITES = {"remember", "learn", "retract", "forget"}
READY, SECONDS_TO_START, SECONDS_IF_BUSY = b"+", 30, 2
# Libraries read these once, on import, so each set of their values has a process of its own.
_FIXED_AT_START = ("PYTHON", "HF_", "XDG_", "HOME", "LANG", "LC_", "OMP_", "CT2_", "LD_", "SSL_")


def is_hook_event(arguments: list[str]) -> bool:
    return arguments[:1] == ["hook"] and arguments[1:2] not in (["install"], ["uninstall"], ["--help"])


def status_of(arguments: list[str]) -> int | None:
    """The command's exit status, or None if this process has to run it after all."""
    if os.name != "posix" or os.environ.get("MEMDB_WARM") == "0" or not _is_quick(arguments):
        return None
    piped = b""
    try:
        if is_hook_event(arguments):
            piped = sys.stdin.buffer.read()
            sys.stdin = io.TextIOWrapper(io.BytesIO(piped))  # for a run in this process
        encodings = [(stream.encoding, stream.errors) for stream in (sys.stdout, sys.stderr)]
        request = marshal.dumps((arguments, dict(os.environ), os.getcwd(), piped, encodings))  # noqa: PTH109
        connection = _ready_connection()
        socket.send_fds(connection, [len(request).to_bytes(8)], [1, 2])
        connection.sendall(request)
    except (OSError, AttributeError):  # A stream that is closed is None.
        return None
    with connection:
        try:
            status = connection.recv(1)
        except KeyboardInterrupt:  # Hanging up interrupts the command.
            return 130
        except OSError:
            status = b""
    if status:
        return status[0]
    if arguments[0] not in WRITES:
        return None
    print(
        "error: the process that ran the command died, and the write may or may not have taken effect", file=sys.stderr
    )
    print("hint: Look at `memdb list-cards` before you write it again.", file=sys.stderr)
    return 1


def _is_quick(arguments: list[str]) -> bool:
    """Standard input stays with this process, and so may a file, such as /dev/fd/3."""
    if (
        "--help" in arguments
        or "-" in arguments
        or any(argument.startswith(("-f", "--file")) for argument in arguments)
    ):
        return False
    return is_hook_event(arguments) or not (READS | WRITES).isdisjoint(arguments[:1])


def _ready_connection() -> socket.socket:
    address, connection = _address(), socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(SECONDS_IF_BUSY)
        try:
            connection.connect(address)
        except (FileNotFoundError, ConnectionRefusedError):
            _start(address)
            connection.settimeout(SECONDS_TO_START)
            connection.connect(address)
        # Nothing is sent before this, so a command that gives up waiting cannot run twice.
        if connection.recv(1) != READY:
            raise ConnectionAbortedError
        connection.settimeout(None)
    except OSError:
        connection.close()
        raise
    return connection


def _address() -> str:
    folder = f"{os.environ.get('XDG_RUNTIME_DIR') or '/tmp'}/memdb-{os.geteuid()}-warm"
    os.makedirs(folder, mode=0o700, exist_ok=True)  # noqa: PTH103
    found = os.lstat(folder)
    # A request holds the environment, passwords and all.
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o077:
        raise PermissionError(folder)
    fixed = sorted(item for item in os.environ.items() if item[0].startswith(_FIXED_AT_START))
    return f"{folder}/{zlib.crc32(ascii((sys.executable, __file__, fixed)).encode()):08x}"


def _start(address: str) -> None:
    """Listens here, so that commands can queue while the process starts. Its lock keeps it the only one."""
    import fcntl
    import subprocess
    from pathlib import Path

    with Path(f"{address}.lock").open("a") as lock, socket.socket(socket.AF_UNIX) as listener:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        Path(address).unlink(missing_ok=True)
        listener.bind(address)
        listener.listen()
        program = f"import sys; sys.path[:] = {sys.path!a}; from memdb.cli.warm_process import serve"
        program += f"; serve({listener.fileno()}, {lock.fileno()})"
        # The shell exits at once, and so leaves no child to wait for.
        subprocess.run(
            ["/bin/sh", "-c", '"$@" &', "sh", sys.executable, "-c", program],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            pass_fds=(listener.fileno(), lock.fileno()),
            start_new_session=True,
            check=False,
        )
