"""What memdb needs of an embedder."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

if TYPE_CHECKING:
    from numpy.typing import NDArray

Vector: TypeAlias = "Sequence[float] | NDArray[Any]"


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Recorded by the store, which then refuses any other."""

    @property
    def dimensions(self) -> int: ...

    def embed_documents(self, texts: list[str]) -> "Sequence[Vector] | NDArray[Any]": ...

    def embed_query(self, text: str) -> Vector: ...
