import pytest

from godel import BadInput
from tests.formats.samples import pairs


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('text,label\nhi,greet\n"open it,open\nbye,leave\na tv of 55",buy\n', "line 3 opens a quote.*on line 5"),
        ('text,label\n"open it,open\n\na tv of 55",buy\n', "line 2 opens a quote"),
        ('text, label\n"open it, open\na tv of 55", buy\n', "line 2 opens a quote"),
        ('label;text\nopen;"open it\nbuy;a tv of 55"\n', "line 2 opens a quote"),
        ('text,label,notes\n"open it,open,\nbye,leave\na tv of 55",buy,\n', "line 2 opens a quote"),
        ('text,label\n"Hi,\nyou",greet\n"open it,open\nbye,leave\na tv of 55",buy\n', "line 4 opens a quote"),
        ('text\tlabel\n"open it\topen\na tv of 55"\tbuy\nno label\n', "line 2 opens a quote"),
        ("text,label\nbye,leave\nhello, there\n", "line 3 may be the one text 'hello, there'"),
        ("text,label\nyes, please\nno, please\nbye,leave\n", "line 2 may be the one text"),
        ("text,label,notes\nhello, there,greet\nbye,leave,\n", "line 2 may be the one text"),
        ("label,text,notes\ngreet,hello, there\nleave,bye\n", "line 2 may be the one text"),
        ("text;label\nstop; now\nbye;leave\n", "line 2 may be the one text 'stop; now'"),
        ("text,label\nbye,leave\nsend 1,000 dollars\n", "line 3 may be the one text 'send 1,000 dollars'"),
        ("text, label\nbye, leave\nhi, greet\nsend 1,000\n", "line 4 may be the one text 'send 1,000'"),
        ("text,label\nbye,leave\npay 2,50 euros\n", "line 3 may be the one text"),
        ("text,label\nbye,1\nsend 1,000 dollars\n", "line 3 may be the one text"),
    ],
)
def test_a_slip_that_leaves_valid_csv_is_refused_by_its_row(read, content, cause):
    with pytest.raises(BadInput, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ('text,label\n"Hi, I paid 1,000\nand, well, now,\nwhat",greet\n', "Hi, I paid 1,000 and, well, now, what"),
        ('id,text,label\n1,"Hi,\nyou",greet\n', "Hi, you"),
        ('text,label\n"hi,you\nthere",greet\n"two\nlines",greet\n', "hi,you there"),
        ('text,label\n"hi\nyou,there",greet\n', "hi you,there"),
        ("text,label\nhi, greet\nhey,greet\nbye,leave\n", "hi"),
        ("text,label\nhi, greet\nbye, leave\n", "hi"),
        ('text,label\n"hi, you", greet\nbye,leave\n', "hi, you"),
        ("label,text,reply\ngreet,hi, Hello!\nleave,bye,Bye!\n", "hi"),
    ],
)
def test_what_only_looks_like_one_is_read(read, content, first):
    assert pairs(read(content))[0] == (first, "greet")


@pytest.mark.parametrize("rows", ["room 1,101\nhi,102", "room 1,101", '"room 1",101\nhi,greet', "room 1,2fa\nhi,greet"])
def test_a_label_may_begin_with_a_digit_after_a_text_that_ends_in_one(read, rows):
    assert pairs(read(f"text,label\n{rows}\n"))[0][0] == "room 1"
