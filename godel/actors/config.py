"""`ray_config.yaml`."""

from pathlib import Path

import yaml
from pydantic import Field, ValidationError

from godel.errors import BadInput, first_problem
from godel.messages import Message

CONFIG_FILE = "ray_config.yaml"


class RayConfig(Message):
    address: str = Field("local", pattern=r"^(local|[^\s/]+:\d+)$")
    num_cpus: int | None = Field(None, ge=1)
    dashboard: bool = False
    dashboard_port: int = Field(8265, ge=1, le=65535)

    @property
    def is_local(self) -> bool:
        return self.address == "local"


def load_ray_config(home: Path) -> RayConfig:
    for path in (home / CONFIG_FILE, Path(CONFIG_FILE)):
        if path.is_file():
            try:
                return RayConfig.model_validate(yaml.safe_load(path.read_bytes()) or {})
            except yaml.YAMLError as error:
                raise BadInput(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
            except ValidationError as error:
                raise BadInput(f"{path}: {first_problem(error)}") from error
    return RayConfig()
