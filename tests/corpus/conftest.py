import json

import pytest

from godel.corpus.readers import read_examples
from godel.corpus.readers.columns import Columns


@pytest.fixture
def save(tmp_path):
    """Writes bytes, a text, or anything else as JSON."""

    def save(name, content):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.fixture
def read(save):
    def read(content, name="examples.csv", **columns):
        return read_examples([save(name, content)], Columns(**columns))

    return read
