"""Starting Ray so that it speaks to nothing but this machine, and stopping it."""

import logging
import os
import secrets
import site
import socket
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from godel.actors.watchdog import watching
from godel.cpus import available_cpus
from godel.errors import BadInput
from godel.night.ray_config import RayConfig
from godel.settings import Settings

if TYPE_CHECKING:
    from godel.actors.crew import RayCrew

# Ray reads these when it is imported.
_QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # Or it uploads the current folder.
    # Ray prints its warnings to standard output, where they would break JSON, even with `log_to_driver` off.
    # These skip every line. What matters is raised.
    "RAY_DEDUP_LOGS": "1",
    "RAY_DEDUP_LOGS_SKIP_REGEX": "^",
    "RAY_DEDUP_LOGS_ALLOW_REGEX": "",
}
_LONGEST_TEMP_ROOT = 8  # Ray's socket paths leave 35 bytes for its folder.


@contextmanager
def ray_crew(
    home: Path, settings: Settings, config: RayConfig, *, use_gate: bool, deadline: float | None
) -> Iterator["RayCrew"]:
    user_folders = {name: os.environ[name] for name in ("HOME", "TMPDIR") if name in os.environ}
    with _scratch() as scratch, _environment(_QUIET | (_private_node(scratch) if config.is_local else {})):
        if not _first_import_is_private() and config.is_local:
            raise BadInput("Ray was imported before godel could keep it on loopback; run the night in a new process")
        import ray

        from godel.actors.crew import RayCrew
        from godel.actors.shells import Orders

        with ExitStack() as stack:
            stack.enter_context(watching(scratch))  # First, so that it covers Ray's own start and shutdown.
            stack.callback(ray.shutdown)
            url = _start_node(config, scratch) if config.is_local else _join_cluster(config)
            cpus = config.num_cpus or int(ray.cluster_resources().get("CPU", 1))
            crew = RayCrew(Orders(home, settings, cpus, user_folders, not config.is_local), use_gate, deadline)
            stack.callback(crew.dismiss)
            if config.dashboard and url:
                crew.dashboard = f"http://{url}", os.environ.get("RAY_AUTH_TOKEN")
            yield crew


def _private_node(scratch: Path) -> dict[str, str]:
    # Without this file in its HOME, Ray asks three cloud metadata addresses where it is running.
    (scratch / "ray_bootstrap_config.yaml").write_text("{}\n")
    return {
        # Or Ray learns this machine's address by connecting outwards, and listens on every interface.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": _token(),
        "PYTHONUSERBASE": site.getuserbase(),  # Or that HOME hides what `pip install --user` installed.
    }


@cache
def _first_import_is_private() -> bool:
    """Asked before each import of Ray, which keeps the setting that it first read.

    `ray.util.get_node_ip_address` could tell too, but connects outwards when the answer is no.
    """
    return "ray" not in sys.modules and os.environ.get("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER") == "0"


@cache
def _token() -> str:
    """One for the process, because Ray keeps the first that it reads."""
    return secrets.token_hex(32)


def _start_node(config: RayConfig, scratch: Path) -> str | None:
    import ray

    from godel.actors.job import Job

    # The dashboard leaves a folder in TMPDIR.
    with _environment({"HOME": str(scratch), "TMPDIR": str(scratch)}):
        context = ray.init(
            address="local",
            num_cpus=config.num_cpus or available_cpus(),
            resources={"TPU": 0},  # Or it asks for TPU metadata.
            include_dashboard=config.dashboard,
            dashboard_host="127.0.0.1",
            dashboard_port=config.dashboard_port,
            logging_level=logging.ERROR,
            log_to_driver=False,
            job_config=Job(),
            _temp_dir=str(scratch / "r"),
        )
    url: str | None = context.dashboard_url
    if config.dashboard and not url:
        raise BadInput(f"the dashboard could not start on port {config.dashboard_port}; set another dashboard_port")
    return url


def _join_cluster(config: RayConfig) -> str | None:
    import ray

    from godel.actors.job import Job

    host, _, port = config.address.rpartition(":")
    try:
        # Ray itself would go on trying for minutes.
        socket.create_connection((host.strip("[]"), int(port)), timeout=5).close()
        context = ray.init(config.address, logging_level=logging.ERROR, log_to_driver=False, job_config=Job())
    except (OSError, OverflowError, ray.exceptions.RayError) as error:
        cause = " ".join(str(error).split())[:200]
        raise BadInput(f"no Ray cluster could be joined at {config.address} ({cause}); mend ray_config.yaml") from error
    url: str | None = context.dashboard_url
    return url


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    earlier = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in earlier.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


@contextmanager
def _scratch() -> Iterator[Path]:
    """A folder that only this user can enter, since Ray opens its own to everyone."""
    root = Path(tempfile.gettempdir())
    root = root if len(os.fsencode(root)) <= _LONGEST_TEMP_ROOT else Path("/tmp")
    with tempfile.TemporaryDirectory(prefix="godel-", dir=root, ignore_cleanup_errors=True) as name:
        yield Path(name)
