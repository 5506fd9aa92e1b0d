import pytest

from godel.formats import read_examples
from godel.formats.columns import Columns


@pytest.fixture
def read(save):
    def read(content, name="examples.csv", **columns):
        return read_examples([save(name, content)], Columns(**columns))

    return read
