"""Generate each sync folder in memdb/client from the aio beside it. With --check, only fail if it is out of date."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import unasync

CLIENT = Path(__file__).parents[1] / "memdb" / "client"


def target_of(source: Path) -> Path:
    return source.parent.with_name("sync") / source.name


def generated(source: Path) -> str:
    text = source.read_text(encoding="utf-8")
    renamed = {name: name.replace("Async", "") for name in re.findall(r"\w*Async[A-Z]\w*", text)}
    renamed |= {name: name.removeprefix("async_") for name in re.findall(r"(?<=bridge\.)async_\w+", text)}
    renamed |= {"aio": "sync", "asynccontextmanager": "contextmanager", "enter_async_context": "enter_context"}
    with tempfile.TemporaryDirectory() as folder:
        unasync.unasync_files([str(source)], [unasync.Rule(str(source.parent), folder, renamed)])
        text = (Path(folder) / source.name).read_text(encoding="utf-8")
    text = re.sub(r"Awaitable\[(\w+(\[\w+\])?)\]", r"\1", text)
    text = f"# Generated from ../aio/{source.name} by `make generate`. Do not edit.\n{text}"
    for command in (["check", "--fix-only", "--quiet"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--stdin-filename", str(target_of(source))]
        text = subprocess.run(ruff, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    return text


def main() -> None:
    for source in sorted(CLIENT.glob("**/aio/[!_]*.py")):
        target, text = target_of(source), generated(source)
        if "--check" not in sys.argv:
            target.write_text(text, encoding="utf-8")
        elif not target.exists() or target.read_text(encoding="utf-8") != text:
            sys.exit(f"{target} is out of date: run `make generate`")


if __name__ == "__main__":
    main()
