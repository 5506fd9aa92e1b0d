"""The parts that need no settings, and that every recipe has: day 0's, and any from a workspace of format 1."""

STANDARD_PARTS = (
    "detector",
    "opposites",
    "pairs",
    "tagger",
    "mentions",
    "choices",
    "arguments",
    "leftovers",
    "clauses",
)
