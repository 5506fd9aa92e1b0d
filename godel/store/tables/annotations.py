"""What a claim says of arguments, as it is stored. Equal annotations are equal strings."""

import json

from godel.runtime.arguments.marks import Annotation, Mark


def encode(annotation: Annotation) -> str:
    marks, arguments, asked = annotation
    plain = [marks, None if arguments is None else dict(arguments), asked]
    return json.dumps(plain, ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def decode(stored: str) -> Annotation:
    marks, arguments, asked = json.loads(stored)
    return Annotation(tuple(map(Mark._make, marks)), arguments, tuple(asked))
