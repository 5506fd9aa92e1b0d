"""What Ray's workers may import."""

import sys
from pathlib import Path
from typing import Any

from ray.job_config import JobConfig


class Job(JobConfig):
    """Ray puts the current folder first on its workers' path, where a user's `queue.py` or `yaml.py` would run in
    place of the real one. This keeps only the folders that the driver imports from too.

    It overrides private members, because `ray.init` adds the folder after it has read every public option. Those that
    avoid it (a `working_dir`, or starting from an empty folder) also change where the workers run.
    """

    def _serialize(self) -> Any:
        drivers = {Path(folder).resolve() for folder in sys.path}
        self._py_driver_sys_path = [folder for folder in self._py_driver_sys_path if Path(folder) in drivers]
        return super()._serialize()
