"""`ray_config.yaml`."""

from pathlib import Path

import yaml
from pydantic import Field, ValidationError

from godel.errors import BadInput, first_problem
from godel.message import Message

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
    if (home / CONFIG_FILE).is_file():
        return _read(home / CONFIG_FILE)
    config = _read(Path(CONFIG_FILE)) if Path(CONFIG_FILE).is_file() else RayConfig()
    if not config.is_local:
        # The file may be another project's, and a cluster is sent every example.
        raise BadInput(
            f"./{CONFIG_FILE} names the cluster {config.address}; "
            f"to send it this workspace's examples, copy the file to {home}, or else run from another folder"
        )
    return config


def _read(path: Path) -> RayConfig:
    try:
        return RayConfig.model_validate(yaml.safe_load(path.read_bytes()) or {})
    except yaml.YAMLError as error:
        raise BadInput(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    except ValidationError as error:
        raise BadInput(f"{path}: {first_problem(error)}") from error
