"""What a writer of cores is shown."""

from typing import NamedTuple


class Answered(NamedTuple):
    """A training example, and the answer of a fit that saw neither it nor the fold to be scored."""

    text: str
    route: str | None
    answer: str | None
    family: int

    @property
    def is_mistake(self) -> bool:
        """One that a vote could mend. A core cannot vote for *none*."""
        return self.route is not None and self.answer != self.route


def silent_core(why: str) -> str:
    return f"def vote(text, allowed):\n    {why!r}\n    return None\n"
