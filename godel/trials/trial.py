"""A candidate on its way from proposer to judges to adopter."""

from godel.axes.turn import Turn
from godel.judges.evidence import Evidence
from godel.message import Message
from godel.runtime.variant import Variant
from godel.sandbox.program import Program
from godel.store.lines import Summary


class Trial(Message):
    turn: Turn
    variant: Variant
    artefacts: dict[str, bytes]
    """Those of the variant that the store lacks. They reach the disk only if it is adopted."""
    evidence: Evidence
    summary: Summary | None
    erasures: int | None = None
    """How often something had been erased when its rows were read."""
    program: Program | None = None
    """The skill, core or application on trial. It is kept as a draft, whatever the verdicts."""
