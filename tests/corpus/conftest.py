import pytest

from tests.corpus.by_hand import add


@pytest.fixture
def one(empty):
    """A store with one learned import."""
    add(empty, "a.json", "red paint", "blue paint", "soap wash")
    return empty
