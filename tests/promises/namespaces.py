import subprocess

import pytest

needs_mount_namespaces = pytest.mark.skipif(
    subprocess.run("unshare -rm true", shell=True, capture_output=True).returncode != 0, reason="needs mount namespaces"
)
