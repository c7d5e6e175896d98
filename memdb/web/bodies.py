"""A request's body, worked out from the signature of its Python verb."""

import inspect
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from pydantic import BaseModel, ConfigDict, Field, create_model

from memdb import Extractor
from memdb.client.arguments import Time
from memdb.web.limits import Limits

# The verbs name this type in quotes, to keep numpy unimported.
_QUOTED = {"Vector": list[float]}
_TIME = Annotated[str, Field(description="An ISO date or time. Without a zone it is UTC.", examples=["2024-06-01"])]
_BATCHES = {"cards", "messages"}

ScopeName = Annotated[str, Field(min_length=1, description="Whose memory.")]


class Body(BaseModel):
    """A misspelt filter must not widen a call, nor the text "false" pass for true."""

    model_config = ConfigDict(extra="forbid", strict=True)

    def arguments(self) -> dict[str, Any]:
        """Those that were given, so that the defaults stay the verb's own."""
        return {name: getattr(self, name) for name in self.model_fields_set}


def body_of(title: str, verb: Callable[..., Any], limits: Limits, scoped: bool = True) -> type[Body]:
    fields: dict[str, Any] = {"scope": (ScopeName, ...)} if scoped else {}
    for name, annotation, is_required in _parameters(verb):
        if (json_type := _json_type(annotation)) in (None, NoneType):
            continue
        most = limits.batch_items if name in _BATCHES else None
        # A factory, so that the schema shows no default: generated clients take a field with one for required.
        optional: dict[str, Any] = {} if is_required else {"default_factory": lambda: None}
        fields[name] = (json_type, Field(max_length=most, **optional))
    return create_model(title, __base__=Body, **fields)


def _parameters(verb: Callable[..., Any]) -> Iterator[tuple[str, Any, bool]]:
    hints = get_type_hints(verb, localns=_QUOTED)
    for name, parameter in list(inspect.signature(verb).parameters.items())[1:]:
        if parameter.kind is not parameter.VAR_KEYWORD:
            yield name, hints[name], parameter.default is parameter.empty
        elif (unpacked := get_args(hints[name])) and is_typeddict(unpacked[0]):
            for option, annotation in get_type_hints(unpacked[0], localns=_QUOTED).items():
                yield option, annotation, False
        else:
            yield name, Mapping[str, hints[name]], True  # type: ignore[valid-type]


def _json_type(annotation: Any) -> Any:
    """What JSON can carry of a type. None for the rest: functions, models, paths."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if annotation in (str, int, float, bool, NoneType, Any) or origin is Literal:
        return annotation
    if origin in (Union, UnionType):
        if Extractor in parts:  # As text, it would be the address of a model.
            return None
        is_time = set(get_args(Time)) <= set(parts)
        kept = [_TIME if is_time and part is str else _json_type(part) for part in parts]
        kept = [part for part in kept if part is not None]
        return reduce(operator.or_, kept) if kept else None
    if origin in (list, Sequence, Iterable) and (item := _json_type(parts[0])):
        return list[item]  # type: ignore[valid-type]
    if origin is Mapping and (value := _json_type(parts[1])):
        return dict[str, value]  # type: ignore[valid-type]
    return None
