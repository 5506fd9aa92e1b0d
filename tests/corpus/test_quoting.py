"""What only a forgotten text had is found however a tool spells it."""

import pytest

from godel.corpus.quoting import Quotes, only_in

OTHERS = "ring 555-777-1000\n给妈妈转五百块\npay the bill\nโอนเงินให้แม่"
ORDINARY = {"example", "org", "tomorrow", "天气"}


@pytest.mark.parametrize(
    ("text", "result", "left"),
    [
        ("给欧阳锋鑫转五百块", "收款人:欧阳锋鑫,五百块", "收款人:#,五百块"),
        ("给王鑫转五百块", r"\u738b\u946b的账户 %E7%8E%8B%E9%91%AB", "#的账户 #"),
        ("王鑫那里的天气", "今天天气好", "今天天气好"),
        ("โอนเงินให้สมชาย", "ผู้รับ สมชาย", "ผู้รับ #"),
        ("김철수에게 보내", "김철수님", "#님"),
        ("ring 555-018-2734", "5550182734, tel:+15550182734 or 5557771000", "#, tel:+1# or 5557771000"),
        ("ring +15550182734", "555.018.2734 or 555 018 2734", "# or #"),
        ("pay 1,250", "1250 of 912500", "# of 912500"),
        ("pay jo.brindlewick@example.org", "JoBrindlewick, jobrindlewick2, example", "Jo#, jo#2, example"),
        ("pay JoSmyth", "Smyth, smyth84, AlSmyth, smythe", "#, #84, Al#, smythe"),
        ("pay Zoëlkast zq8841", r"Zoelkast, Zo&euml;lkast, a\nZo\u00eblkast REFzq8841", r"#, #, a\n# REF#"),
        ("pay tomorro", "tomorrow", "tomorrow"),
    ],
)
def test_what_only_it_had_goes_and_the_rest_stays(text, result, left):
    quotes = Quotes([], *only_in(text, OTHERS), ORDINARY.__contains__)
    assert quotes.mask(result) == left.replace("#", "(forgotten)") and quotes.are_in(result) == (left != result)
