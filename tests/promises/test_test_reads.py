"""Every face, after three reads of the test slice and after the fourth."""

import re
import shutil
from pathlib import Path

from typer.testing import CliRunner

from godel.axes import AXES
from godel.cli import app_for
from godel.store import Store
from godel.store.tables.examples import test_examples as examples_of_the_slice
from godel.trials.slice_reads import read_test_slice, reads_counted, stored_figure
from tests.helpers import one_turn
from tests.server.serving import serving

SHOW_IT = {"status", "status --json", "report", "report --json", "GET /", "GET /report"}
COMMANDS = ("status", "ledger", "show 2", "report", "next", "verify", "routes", "night --now", "review --clusters")


def run(home, face):
    arguments = [*face.split(), "--home", str(home)]
    done = CliRunner().invoke(app_for(arguments), arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return Path("godel-report.html").read_text() if face == "report" else done.stdout


def every_face(client):
    shown = {face: run(client.home, face) for name in COMMANDS for face in (name, f"{name} --json")}
    paths = client.get("/openapi.json").json()["paths"]
    for path in ("/", *(path for path in paths if "get" in paths[path])):
        shown[f"GET {path}"] = client.get(path, headers=client.key).raise_for_status().text
    shown["questions"] = client.post("/review/questions", json={}, headers=client.key).raise_for_status().text
    return shown


def marks(output, accuracy):
    """For each place that gives the figure, whether it is marked stale."""
    as_json = re.findall(rf'"accuracy": {accuracy}\b([^}}]*)', output)
    in_words = [line for line in output.splitlines() if f"{accuracy:.1%}" in line]
    return ['"stale": true' in rest for rest in as_json] + ["stale" in line.lower() for line in in_words]


def test_no_face_scores_the_slice_uncounted_and_each_marks_the_fourth_read_stale(plain, encoded, tmp_path):
    """No figure can be computed without encoding the slice, since no vector of its texts is kept."""

    def check_every_face(reads):
        encoded.clear()
        accuracy = stored_figure(store).accuracy
        found = {face: marked for face, output in every_face(client).items() if (marked := marks(output, accuracy))}
        assert found == {face: [reads == 4] for face in SHOW_IT}
        assert reads_counted(store) == reads and not encoded & {example.text for example in tests}
        assert not store.cache.get(store.in_force().encoders[0].digest, [example.text_id for example in tests])

    (plain / "godel.toml").write_text(f"[night]\nresting = {list(AXES)}\n")  # So no night needs Ray.
    with Store(plain) as store, serving(plain) as client:
        tests = examples_of_the_slice(store.db)
        for _ in range(3):
            read_test_slice(store)
        assert encoded >= {example.text for example in tests if example.route}
        assert one_turn(store, "rule").outcome == "refused"
        check_every_face(reads=3)

        assert one_turn(store, "adapter").outcome == "adopted"
        twin = shutil.copytree(plain, tmp_path / "twin")
        nights = [run(plain, "night --now"), run(twin, "night --now --json")]
        assert [marks(output, stored_figure(store).accuracy) for output in nights] == [[True], [True]]
        check_every_face(reads=4)
        run(plain, "rollback")
        check_every_face(reads=4)
