"""The encoding in which the SDK talks to a server: UTF-8, with half a surrogate pair read as U+FFFD.

JSON allows one, and JavaScript writes one when it cuts an emoji. The SDK refuses the whole message for it, before any
middleware sees it, and an encoding is the one hook that it has earlier.
"""

import codecs
import re
from typing import Any

ENCODING = "godel_server_output"

_ESCAPE = re.compile(
    r"\\(?:\\|ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(?P<half>ud[89a-f][0-9a-f]{2}))", flags=re.IGNORECASE
)


class _Decoder(codecs.IncrementalDecoder):
    """It gives whole lines, so that it never sees an escape in two parts."""

    def __init__(self, errors: str = "strict") -> None:
        super().__init__(errors)
        self._unfinished = bytearray()

    def decode(self, input: Any, final: bool = False) -> str:
        self._unfinished += input
        if not final and b"\n" not in input:
            return ""
        end = len(self._unfinished) if final else self._unfinished.rfind(b"\n") + 1
        lines = self._unfinished[:end].decode(errors=self.errors)
        del self._unfinished[:end]
        return _ESCAPE.sub(lambda found: "\ufffd" if found["half"] else found[0], lines)


_UTF_8 = codecs.lookup("utf-8")
codecs.register({ENCODING: codecs.CodecInfo(_UTF_8.encode, _UTF_8.decode, incrementaldecoder=_Decoder)}.get)
