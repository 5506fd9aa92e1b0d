"""A skill, a core or an application: its source, and where it came from."""

from typing import Literal

from pydantic import Field, JsonValue

from godel.message import Message

ProgramKind = Literal["skill", "core", "app"]


Author = Literal["godel", "model", "person"]


class ExampleCall(Message):
    command: str = Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")
    arguments: dict[str, JsonValue] = {}
    returns: JsonValue = None
    returns_null: Literal[True] | None = None
    """TOML has no null, and `encoded` drops one."""

    @property
    def checks_result(self) -> bool:
        return self.returns is not None or bool(self.returns_null)


class Contract(Message):
    """What an application is to do. Its examples run in order, on one store."""

    name: str
    description: str
    examples: tuple[ExampleCall, ...] = Field(min_length=2, max_length=200)

    @property
    def commands(self) -> list[str]:
        return list(dict.fromkeys(example.command for example in self.examples))

    @property
    def shown(self) -> tuple[ExampleCall, ...]:
        """The last third is kept from the writer."""
        return self.examples[: len(self.examples) * 2 // 3]


class Program(Message):
    kind: ProgramKind
    name: str
    source: str
    author: Author
    description: str = ""
    vouched: bool = False
    grants: tuple[str, ...] = ()
    """The tools that are not read-only, and that the user lets it call."""
    arguments: dict[str, JsonValue] = {}
    """What a person's skill is tried with."""
    episodes: tuple[int, ...] = ()
    """Those that a skill was compiled from. Of several, the last was held back."""
    parameters: dict[str, tuple[int, str]] = {}
    """For each parameter of a compiled skill, the call and the argument that give its value in an episode."""
    routes: dict[str, int] = {}
    """The routes under the names that a core knows them by."""
    contract: Contract | None = None
    computed_tools: dict[str, tuple[str, ...]] | None = None
    """By command, those that it called in its trial and that neither its source nor its arguments name."""

    @property
    def rests_on_one_episode(self) -> bool:
        """Version 0.1 compiled such skills."""
        return len(self.episodes) == 1

    @property
    def is_trusted(self) -> bool:
        """Whether it may run where there is no kernel filter."""
        return self.author == "godel" or self.vouched
