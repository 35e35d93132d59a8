"""What a server answered."""

from dataclasses import dataclass
from typing import IO

from requests.structures import CaseInsensitiveDict

from shared.web.errors import WebError

PASSING_STATUSES = frozenset({408, 429, 500, 502, 503, 504})


@dataclass
class Response:
    url: str  # after redirects
    status: int
    reason: str
    headers: CaseInsensitiveDict[str]
    body: IO[bytes]  # decompressed; on disk if it is large. Whoever gets the response closes it
    digest: str  # of the body

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "")

    def read(self) -> bytes:
        with self.body:
            return self.body.read()

    def require_success(self) -> "Response":
        if self.status != 200:
            self.body.close()
            message = f"the server answered {self.status} {self.reason}".strip()
            raise WebError(message, "status", may_pass=self.status in PASSING_STATUSES)
        return self
