"""How much the server takes on. docs/http.md states each of these."""

from dataclasses import dataclass

MIB = 1 << 20


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 4 * MIB
    batch_items: int = 1000
    reply_rows: int = 10_000
    seconds: float = 60
    requests: int = 256  # at once
    requests_of_a_token: int = 64
    upload_body_bytes: int = 48 * MIB  # a file of 32 MiB, in base64
    unpacked_bytes: int = 256 * MIB
    import_seconds: float = 900
    imports: int = 2
