"""Generate docs/commands.md from the commands' own help. With --check, only fail if it is out of date."""

import sys
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import Any

from typer.main import get_command

from memdb.cli.app import build

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
OPENING = """\
# Commands

<!-- Generated from the commands' help by `make generate`. -->

[Command line](cli.md) explains `--url`, `--scope` and `--json`, which are only named here.
"""
COMMON = ("--url", "--scope", "--json")


def leaves(command: Any, name: str = "memdb") -> Iterator[tuple[str, Any]]:
    """Each command that runs, by its full name."""
    if not hasattr(command, "commands") or command.invoke_without_command:
        yield name, command
    for part, inner in getattr(command, "commands", {}).items():
        yield from leaves(inner, f"{name} {part}")


def explained(parameter: Any) -> str:
    words, default = str(parameter.help or ""), parameter.default
    if isinstance(default, Enum):
        words += f" One of {', '.join(f'`{choice.value}`' for choice in type(default))}."
    if parameter.required:
        return words + (" Required." if parameter.param_type_name == "option" else "")
    is_worth_saying = default is not None and not isinstance(default, bool) and "Default" not in words
    return words + f" Default: {default}." * is_worth_saying


def section(name: str, command: Any) -> str:
    usage, rows = [name], []
    for parameter in command.params:
        if parameter.opts[0] in COMMON:
            usage.append(f"[{parameter.opts[0]}]")
            continue
        label = ", ".join(f"`{option}`" for option in [*parameter.opts, *parameter.secondary_opts])
        if parameter.param_type_name == "argument":
            label = f"`{parameter.name.upper()}`"
            shown = parameter.name.upper() + ("..." if parameter.nargs == -1 else "")
            usage.append(shown if parameter.required else f"[{shown}]")
        rows.append(f"| {label} | {explained(parameter)} |")
    table = "\n".join(["", "| | |", "| --- | --- |", *rows, ""]) if rows else ""
    return f"\n## {name}\n\n`{' '.join(usage)}`\n\n{' '.join(command.help.split())}\n{table}"


def main() -> None:
    text = OPENING + "".join(section(*leaf) for leaf in leaves(get_command(build())))
    if "--check" not in sys.argv:
        PAGE.write_text(text, encoding="utf-8")
    elif PAGE.read_text(encoding="utf-8") != text:
        sys.exit(f"{PAGE} is out of date: run `make generate`")


if __name__ == "__main__":
    main()
