"""All that users' programs may rely on, as a listing: so that any change to it shows in review.

A released line may gain optional arguments, and may never go.
`UPDATE_SURFACE=1 pytest tests/test_surface.py` rewrites it.
"""

import dataclasses
import importlib
import inspect
import os
import re

from typer.main import get_command

from memdb.cli.app import build
from memdb.client.searching.options import SearchOptions
from memdb.mcp.server import TOOLS
from tests.support import ROOT
from tools.generate_commands import leaves

LISTING = ROOT / "tests" / "data" / "surface.txt"
MODULES = ["memdb", *(f"memdb.{name}" for name in ("alembic", "evaluation", "judges", "langgraph", "sqlalchemy"))]

SQL = """
    select format('%s(%s) -> %s', proname, pg_get_function_arguments(oid), pg_get_function_result(oid))
    from pg_proc where pronamespace = 'memdb'::regnamespace and not starts_with(proname, '_')
    union all
    select format('%s: %s', relname, string_agg(format('%s %s', attname, atttypid::regtype), ', ' order by attnum))
    from pg_class c join pg_attribute a on a.attrelid = c.oid and attnum > 0 and not attisdropped
    where relnamespace = 'memdb'::regnamespace and not starts_with(relname, '_')
      and (relkind in ('c', 'v') or relname in ('cards', 'tombstones', 'grants'))
    group by relname
"""


def sql_lines(sql):
    for (line,) in sql.execute(SQL):
        yield re.sub(r"(DEFAULT [^,:]+)::[\w ]+(\[\])?", r"\1", line).replace("timestamp with time zone", "timestamptz")


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name not in ("self", "cls")]
    return re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(bare)))


def members(name, thing):
    if not inspect.isclass(thing):
        yield name + (signature(thing) if inspect.isfunction(thing) else "")
        return
    if issubclass(thing, Exception):
        yield f"{name}: {', '.join(base.__name__ for base in thing.__bases__)}, {thing.sqlstate}"
        return
    if dataclasses.is_dataclass(thing):
        yield f"{name}: {', '.join(field.name for field in dataclasses.fields(thing))}"
    elif "memdb.client." not in thing.__module__ and not getattr(thing, "_is_protocol", False):
        yield name + signature(thing)
    for attribute, member in inspect.getmembers(thing):
        is_ours = str(getattr(getattr(member, "fget", member), "__module__", "")).startswith("memdb")
        if is_ours and not attribute.startswith("_"):
            yield f"{name}.{attribute}{signature(member) if callable(member) else ''}"


def python_lines(mem):
    yield f"search options: {', '.join(SearchOptions.__annotations__)}"
    yield from members("Scope.documents", type(mem.documents))
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            if not name.startswith("Async"):  # The others are generated from these.
                yield from members(f"{module.__name__}.{name}", getattr(module, name))


def cli_lines():
    for name, command in leaves(get_command(build())):
        yield " ".join([name, *("|".join([*p.opts, *p.secondary_opts]) for p in command.params)])


def mcp_lines():
    for name, tool in TOOLS.items():
        yield f"{name}({', '.join(arg + '?' * (not field.is_required()) for arg, field in tool.model_fields.items())})"


def test_the_public_surface_is_as_listed(sql, mem):
    parts = {"sql": sql_lines(sql), "python": python_lines(mem), "cli": cli_lines(), "mcp": mcp_lines()}
    listing = [f"{part} {line}" for part, lines in parts.items() for line in sorted(lines)]
    if os.environ.get("UPDATE_SURFACE"):
        LISTING.write_text("\n".join([*listing, ""]), encoding="utf-8")
    assert listing == LISTING.read_text(encoding="utf-8").splitlines()
