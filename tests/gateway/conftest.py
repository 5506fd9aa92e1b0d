import shutil
from contextlib import closing

import pytest

from godel.gateway.gateway import Gateway
from tests.gateway.agents import write_both


@pytest.fixture(scope="session")
def _fitted(tmp_path_factory):
    home = tmp_path_factory.mktemp("gateway")
    write_both(home)
    (home / "godel.toml").write_text('[tools]\nservers = "mcp.json"\ntrust_hints = []\n')
    with closing(Gateway(home)) as gateway:
        gateway.find("anything", 1)
    return home


@pytest.fixture
def home(_fitted, tmp_path):
    return shutil.copytree(_fitted, tmp_path / "home", ignore=shutil.ignore_patterns("*.log"))
