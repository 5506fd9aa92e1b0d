"""Searching every byte of a workspace, compressed files included."""

import hashlib
import zlib
from contextlib import suppress

import numpy as np

from godel.runtime.model import Model
from godel.texts import fingerprint, shape_of, text_key


def files_with(folder, *needles):
    """Strings are found in any case."""
    found = set()
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        content = path.read_bytes()
        with suppress(zlib.error):
            content += zlib.decompress(content)
        lower = content.lower()
        if any(one.lower().encode() in lower if isinstance(one, str) else one in content for one in needles):
            found.add(path.name)
    return found


def marks_of(store, text, word):
    """By kind, all that would give away the text, or confirm a guess of it."""
    plain = [text, text_key(text), word]
    digests = [hashlib.new(name, one.encode()) for one in plain for name in ("md5", "sha1", "sha256", "blake2b")]
    vectors = Model(store.in_force(), store.artefacts.get).encode([text, word])
    trigrams = [word[at : at + 3] for at in range(len(word) - 2)]
    return {
        "text": plain,
        "features": [np.uint32(zlib.crc32(one.encode())).tobytes() for one in (*plain, *trigrams)],
        "fingerprints": [shape_of(text), *map(fingerprint, plain)],
        "digests": [form for one in digests for form in (one.digest()[:8], one.hexdigest()[:16])],
        "vectors": [vector[:16].astype(kind).tobytes() for vector in vectors for kind in (np.float16, np.float32)],
    }


def traces(home, marks):
    return {kind for kind, needles in marks.items() if files_with(home, *needles)}
