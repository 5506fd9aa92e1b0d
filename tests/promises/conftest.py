import shutil

import pytest

from godel.service.create import create
from tests.helpers import SMALL, WITHOUT_DEEP, write_csv
from tests.tiny import tiny_encoder


@pytest.fixture(scope="session")
def _tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    create(folder / "home", [write_csv(folder / "small.csv", SMALL)], encoder=tiny_encoder(folder / "model"))
    (folder / "home/godel.toml").write_text(WITHOUT_DEEP)
    return folder / "home"


@pytest.fixture
def home(_tiny, tmp_path):
    return shutil.copytree(_tiny, tmp_path / "home")
