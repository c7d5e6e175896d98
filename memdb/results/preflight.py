"""The report of a preflight."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "warning", "failed"]
    detail: str
    cure: str | None = None

    def __str__(self) -> str:
        return f"{self.status:8}{self.name}: {self.detail}" + (f"\n{'':8}{self.cure}" if self.cure else "")


@dataclass(frozen=True)
class Preflight:
    checks: list[Check]

    @property
    def ok(self) -> bool:
        return all(check.status != "failed" for check in self.checks)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join(map(str, self.checks))
