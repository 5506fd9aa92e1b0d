"""Draws the output of `month.py`: `python plot_month.py OUT.png LOG...`."""

import json
import sys
from collections import defaultdict
from pathlib import Path

import matplotlib.pyplot as plt

TITLES = {
    "clean": "true labels",
    "wrong": "10% wrong labels",
    "nonsense": "three batches of nonsense",
    "strangers": "half the traffic out of scope",
}

runs = defaultdict(list)
for log in sys.argv[2:]:
    for line in map(json.loads, Path(log).read_text().splitlines()):
        if line["check"] == "month":
            runs[line["corpus"], line["scenario"]].append(line)

corpora = list(dict.fromkeys(corpus for corpus, _ in runs))
titles = {scenario: title for scenario, title in TITLES.items() if any(run[1] == scenario for run in runs)}
size = (1 + 4 * len(titles), 6)
figure, grid = plt.subplots(len(corpora), len(titles), figsize=size, sharex=True, sharey="row", squeeze=False)
for row, corpus in zip(grid, corpora, strict=True):
    row[0].set_ylabel(f"{corpus.upper()}, test accuracy (%)")
    for axes, (scenario, title) in zip(row, titles.items(), strict=True):
        nights = runs[corpus, scenario]
        axes.plot([night["godel"] for night in nights], label="godel")
        axes.plot([night["retrained"] for night in nights], label="probe retrained nightly", color="grey")
        for night in nights:
            for axis in night.get("adopted", []):
                axes.annotate(
                    axis,
                    (night["day"], night["godel"]),
                    (0, -22),
                    textcoords="offset points",
                    ha="center",
                    arrowprops={"arrowstyle": "-"},
                )
        axes.set(title=title, xlabel="night" if corpus == corpora[-1] else "")
        axes.grid(alpha=0.3)
grid[0, -1].legend(loc="lower left")
figure.tight_layout()
figure.savefig(sys.argv[1], dpi=90)
