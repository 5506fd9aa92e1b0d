import pytest

from godel.runtime.arguments.known.lists import KnownValue, ValueList

NAMES = ("lamp", "desk lamp", "Straße", "C++", "客厅", "living_room", "Zoë's")
LIST = ValueList((*map(KnownValue, NAMES), KnownValue(7, ("lucky",))), patterns=(r"ab-\d+", "(x|xx)+y"))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("🙂 the Desk  LAMP, a lamp, no lamps or clamp", [("Desk  LAMP", "desk lamp"), ("lamp", "lamp")]),
        ("STRASSE in c++ or c", [("STRASSE", "Straße"), ("c++", "C++")]),
        ("打开客厅的灯", [("客厅", "客厅")]),
        ("living-room lucky", [("living-room", "living_room"), ("lucky", 7)]),
        ("Zoe\u0308\u2019s", [("Zoe\u0308\u2019s", "Zoë's")]),
        ("AB-12 but not cab-12 or ab-12x", [("AB-12",)]),
        ("x" * 80 + " lamp y", [("lamp", "lamp")]),
        ("", []),
    ],
)
def test_spellings_and_patterns_are_found_as_whole_words(text, found):
    assert [(text[start:end], *(one.value for one in values)) for start, end, values in LIST.find(text)] == found
