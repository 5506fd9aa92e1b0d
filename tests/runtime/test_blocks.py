from types import SimpleNamespace

import numpy as np

from godel.arrays import pack
from godel.message import digest_of
from godel.runtime.blocks import load_weights, share_prototypes


def test_each_variant_gets_its_own_prototypes_back_and_stores_little_more_than_the_new_ones():
    files, blocks, chance = {}, (), np.random.default_rng(0)

    def draft(data):
        files[digest_of(data)] = data
        return digest_of(data)

    def keep(prototypes):
        """Returns how many blocks it takes."""
        nonlocal blocks
        weights, blocks = share_prototypes({"prototypes": prototypes}, blocks, files.get, draft)
        loaded = load_weights(SimpleNamespace(weights=draft(pack(weights)), prototype_blocks=blocks), files.get)
        assert list(loaded) == ["prototypes"] and np.array_equal(loaded["prototypes"], prototypes)
        return len(blocks)

    def rows(count, width=64):
        return chance.normal(size=(count, width)).astype(np.float16)

    prototypes, counts = rows(200), []
    for _ in range(50):
        prototypes[chance.integers(200)] = rows(1)
        counts.append(keep(prototypes))
    assert counts == [*range(1, 41), *range(1, 11)]
    assert sum(map(len, files.values())) < 5 * prototypes.nbytes
    assert keep(prototypes[::-1]) == 10
    assert keep(prototypes[:100]) == 1  # Most of the stored rows would be read for nothing.
    assert keep(rows(1000, width=32)) == 1  # Another encoder.
