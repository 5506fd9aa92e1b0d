"""Groups of like requests."""

import numpy as np

from godel.arrays import Array

_ALIKE = 0.55
_CLEAR_MARGIN = 0.1
_SMALLEST, _MOST_CLUSTERS, _GROUPS_TRIED = 5, 5, 15
_NEWEST_CONSIDERED = 4000


def find_clusters(vectors: Array, nearness: Array) -> list[Array]:
    """The rows of each cluster, the largest cluster first and the most typical row first.

    A group whose members are no more like each other than like an example (`nearness`) is left out.
    """
    rows = np.arange(len(vectors))[-_NEWEST_CONSIDERED:]
    alike = vectors[rows] @ vectors[rows].T >= _ALIKE
    free = np.ones(len(rows), dtype=bool)
    clusters: list[Array] = []
    for _ in range(_GROUPS_TRIED if len(rows) else 0):
        densest = alike[((alike & free).sum(axis=1) * free).argmax()] & free
        if densest.sum() < _SMALLEST:
            break
        # The mean of the densest spot gathers the rest of the group, which no one member is close to.
        centre = vectors[rows[densest]].mean(axis=0)
        closeness = vectors[rows] @ centre / np.linalg.norm(centre)
        members = np.flatnonzero(densest | (free & (closeness >= _ALIKE)))
        if closeness[members].mean() ** 2 > nearness[rows[members]].mean() + _CLEAR_MARGIN:
            clusters.append(rows[members[np.argsort(-closeness[members], kind="stable")]])
        free[members] = False
    return sorted(clusters, key=len, reverse=True)[:_MOST_CLUSTERS]
