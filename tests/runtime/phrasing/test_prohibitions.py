"""The floor under every variant. Model-written sentences."""

import pytest

from godel.runtime.phrasing.prohibitions import prohibitions

FORBIDDEN = {
    "ok don't unlock the door": "unlock",
    "can you not send that": "send",
    "I said don't cancel it": "cancel",
    "whatever you do don\u2019t open it": "open",
    "computer dont ever wipe the disk": "wipe",
    "I'd rather you didn't ring": "ring",
    "let's not deploy": "deploy",
    "unlock the door. " + "The weather was fine. " * 50 + "Actually, don't.": "don't",
    "schalte das Licht nicht ein": "nicht",
    "ich möchte die Bestellung nicht stornieren": "nicht",
    "storniere meine Bestellung, ach nein": "nein",
    "pls dnt unlock the door": "unlock",
    "I forbid you to unlock it": "unlock",
    "cancel my order - wait, no": "no",
    "禁止开门": "开",
    "不可以开门": "不",
    "我不想取消订单": "取",
    "开门\uff0c算了": "算了",
    "n'ouvre pas la porte": "ouvre",
    "no abras la puerta": "abras",
    "อย่าลบไฟล์": "ล",
}
ALLOWED = [
    "why don't you lock up",
    "don't forget to lock up",
    "no, lock it",
    "my cards don't arrive",
    "I still don't get it",
    "play don't stop me now",
    "why can you not send it",
    "不要忘了锁门",
    "关掉别的灯",
    "我不要了\uff0c取消订单",
    "never mind",
    "meine Karte funktioniert nicht",
]


@pytest.mark.parametrize(("text", "word"), FORBIDDEN.items(), ids=lambda text: text[:30])
def test_a_prohibition_is_known_by_what_it_forbids(text, word):
    assert [one.word for one in prohibitions(text)] == [word]


@pytest.mark.parametrize("text", ALLOWED)
def test_other_negations_forbid_nothing(text):
    assert not prohibitions(text)
