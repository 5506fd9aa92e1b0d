import pytest

from godel import Skills
from godel.demo.episodes import install_tools
from godel.settings import TEMPLATE


@pytest.fixture
def skills(home):
    """With the demo's tools: `find_note` and `read_note` are read-only, and `add_to_note` is not."""
    (home / "godel.toml").write_text(TEMPLATE.read_text())
    install_tools(home)
    with Skills.open(home) as opened:
        yield opened
