import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from godel.runtime.arguments.marks import Mark
from godel.runtime.arguments.offsets import as_sent, as_tidy
from godel.texts import tidy

WORDS = st.sampled_from(
    ["cafe\u0301", "👩‍👩‍👧", "🇫🇷", "客厅", "\u1112\u1161\u11ab", "a", "ß", "\u0958", "o\u0323\u0308k"]
)
GAPS = st.sampled_from(["", " ", "  ", "\t", "\u00a0", "\n ", "\x1c"])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(GAPS, WORDS), min_size=1, max_size=6), st.data())
def test_a_mark_covers_the_same_words_in_both_spellings(pieces, data):
    at = data.draw(st.integers(0, len(pieces) - 1))
    sent, word = "".join(gap + word for gap, word in pieces), pieces[at][1]
    start = sum(len(gap + word) for gap, word in pieces[:at]) + len(pieces[at][0])
    mark = Mark("x", start, start + len(word))
    (moved,) = as_tidy([mark], sent)
    assert tidy(sent)[moved.start : moved.end] == unicodedata.normalize("NFC", word)
    assert as_sent([moved], sent) == (mark,)


def test_a_mark_loses_the_space_at_its_ends():
    assert as_tidy([Mark("x", 2, 11)], "to  paris  now") == (Mark("x", 3, 8),)
