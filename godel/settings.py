"""Where the workspace is, and what its `godel.toml` says."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import time
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, ValidationError

from godel.errors import BadInput, first_problem
from godel.message import Message

SETTINGS_FILE = "godel.toml"
TEMPLATE = Path(__file__).with_name("default_settings.toml")
MAX_SETTINGS_BYTES = 100_000
MAX_DOTS_IN_A_LINE = 1_000  # The memory that tomllib takes for a dotted key grows with their square.

RuleName = Literal["blend", "probe", "majority", "lexical"]
Profile = Literal["fast", "accurate"]


class Cost(Message):
    rank: int = 0
    resident_bytes: int = 0
    arithmetic: int = 0


LIMITS: dict[Profile, tuple[int, int, int]] = {
    "fast": (128, 512 * 10**6, 5 * 10**8),
    "accurate": (256, 2000 * 10**6, 40 * 10**8),
}
# The multilingual encoder has twice the layers of the English one. With it, this leaves the same room for the rest.
_LEAST_ARITHMETIC_BEYOND_ENGLISH = 84 * 10**7


def _local(moment: time) -> time:
    if moment.tzinfo is not None:
        raise ValueError('give a local time such as "02:00"')
    return moment


class RecipeSettings(Message):
    regularisation: float = Field(0.033, ge=1e-4, le=1e4)
    rule: RuleName = "blend"


class AbstentionSettings(Message):
    target_precision: float | None = Field(None, gt=0, lt=1)


class GateSettings(Message):
    start: Annotated[time, AfterValidator(_local)] = time(2)
    end: Annotated[time, AfterValidator(_local)] = time(6)
    idle_minutes: float = Field(15, ge=0, allow_inf_nan=False)


class NightSettings(Message):
    resting: tuple[str, ...] = ()
    encoders: tuple[str, ...] = ()


class TrafficSettings(Message):
    log_requests: bool = False
    most_requests: int = Field(20_000, ge=1)


class ToolSettings(Message):
    functions: dict[str, Annotated[str, Field(pattern=r"^.+:[\w.]+$")]] = {}
    servers: str | None = None
    read_only: tuple[str, ...] = ()
    trust_hints: tuple[str, ...] = ()
    seconds: float = Field(120, gt=0, le=86_400)
    run_seconds: float | None = Field(None, gt=0, le=86_400)


class WriterSettings(Message):
    url: str | None = Field(None, pattern=r"^https?://")
    model: str = ""
    api_key_variable: str | None = None
    seconds: float = Field(300, gt=0, le=86_400)
    tokens: int = Field(2000, ge=1)


class Settings(Message):
    profile: Profile = "fast"
    recipe: RecipeSettings = Field(default_factory=RecipeSettings)
    abstention: AbstentionSettings = Field(default_factory=AbstentionSettings)
    gate: GateSettings = Field(default_factory=GateSettings)
    night: NightSettings = Field(default_factory=NightSettings)
    traffic: TrafficSettings = Field(default_factory=TrafficSettings)
    tools: ToolSettings = Field(default_factory=ToolSettings)
    writer: WriterSettings = Field(default_factory=WriterSettings)

    @property
    def limits(self) -> Cost:
        rank, resident_bytes, arithmetic = LIMITS[self.profile]
        return Cost(rank=rank, resident_bytes=resident_bytes, arithmetic=arithmetic)

    @property
    def limits_beyond_english(self) -> Cost:
        """For a multilingual router of a corpus that needs one."""
        return self.limits.but(arithmetic=max(self.limits.arithmetic, _LEAST_ARITHMETIC_BEYOND_ENGLISH))


def find_home(given: str | os.PathLike[str] | None = None) -> Path:
    # Unlike `Path.expanduser`, this leaves an unknown ~name as it is.
    return Path(os.path.expanduser(given or os.environ.get("GODEL_HOME") or ".godel")).absolute()  # noqa: PTH111


def load_settings(home: Path) -> Settings:
    path = home / SETTINGS_FILE
    if not path.is_file():
        return Settings()
    if path.stat().st_size > MAX_SETTINGS_BYTES:
        raise BadInput(f"{path} is over the limit of {MAX_SETTINGS_BYTES:,} bytes; shorten it")
    if any(line.count(b".") > MAX_DOTS_IN_A_LINE for line in path.read_bytes().splitlines()):
        raise BadInput(f"{path} is over the limit of {MAX_DOTS_IN_A_LINE:,} dots in a line; break that line")
    try:
        return Settings.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        raise BadInput(f"{path}: {first_problem(error)}") from error
    except ValueError as error:
        raise BadInput(f"{path} is not valid TOML in UTF-8: {error}") from error
    except RecursionError:
        raise BadInput(f"{path} is nested past Python's recursion limit; flatten it") from None


@contextmanager
def editing_settings(home: Path) -> Iterator[Any]:
    """The file, or else the commented defaults, as a document that keeps its comments when it is saved."""
    import tomlkit

    path = home / SETTINGS_FILE
    document = tomlkit.parse((path if path.exists() else TEMPLATE).read_text(encoding="utf-8-sig"))
    yield document
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    path.write_text(tomlkit.dumps(document), encoding="utf-8")
