"""What a workspace keeps on disk: the database, the ledger, artefacts and a cache."""

from godel.store.store import Store

__all__ = ["Store"]
