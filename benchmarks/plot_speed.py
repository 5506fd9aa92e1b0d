"""Draws the output of `speed.py --only beside_peers`: `python plot_speed.py OUT.png LOG`."""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt

PANELS = {
    "median_ms": "one request, median (ms)",
    "many_per_s": "many requests (a second)",
    "seconds": "a new process, one request (s)",
}

lines = [json.loads(line) for line in Path(sys.argv[2]).read_text().splitlines()]
figure, panels = plt.subplots(len(PANELS), figsize=(7.5, 4.6), height_ratios=(5, 2, 2), layout="constrained")
for axes, (measure, title) in zip(panels, PANELS.items(), strict=True):
    values = {line["who"]: line[measure] for line in lines if measure in line}
    bars = axes.barh(list(values), list(values.values()), color=["C0" if who == "godel" else "grey" for who in values])
    axes.bar_label(bars, fmt=lambda value: f"{value:,.0f}" if value > 100 else f"{value:g}", padding=3)
    axes.set_title(title, loc="left", fontsize="medium")
    axes.set_xticks([])
    axes.spines[["top", "right", "bottom"]].set_visible(False)
figure.savefig(sys.argv[1], dpi=100)
