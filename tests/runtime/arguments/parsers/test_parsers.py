from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from godel.runtime.arguments.parsers.durations import duration_in
from godel.runtime.arguments.parsers.languages import language_of
from godel.runtime.arguments.parsers.moments import Habits, moment_in
from godel.runtime.arguments.parsers.numbers import number_in
from tests.runtime.arguments.filling import NOW

EN = language_of("en")


def cases(table):
    """`words = value` between bars, after the language. Words alone have no value."""
    for line in table.strip().splitlines():
        code, _, rest = line.strip().partition(" ")
        for case in rest.split("|"):
            words, _, value = case.partition(" = ")
            yield language_of(code), words.strip(), value.strip() or None


def moment(words, language=EN, now=NOW, **habits):
    found = moment_in(words, language, now, Habits(**habits))
    return found and " ".join(str(one) for one in found[:2] if one is not None) + "?" * found.or_later


NUMBERS = """
    en four = 4 | 8 people = 8 | Twenty-One = 21 | minus three = -3 | -3.5 = -3.5 | 1,000 = 1000 | 2 million = 2000000
    en a hundred and five = 105 | two dozen = 24 | one and a half = 1.5 | #42 = 42 | 50% = 50 | $5.50 = 5.5 | 21st = 21
    en 0.0000000001 = 1e-10 | 0.12345678901234567890
    en v2 | 5k | 3 couples | me and 3 friends | 2-3 | 1.2.3 | 007 | more than 4 | a few | twenties
    de dreiundzwanzig = 23 | eine = 1 | 21,5 Grad = 21.5 | 1.000 = 1000 | zwei komma fünf = 2.5
    fr vingt et un = 21
    sv fyra = 4
    zh 四 = 4 | 二十五度 = 25
"""
DURATIONS = """
    en ten minutes = PT10M | an hour and a half = PT1H30M | half an hour = PT30M | two and a half hours = PT2H30M
    en thirty second = PT30S | 1h30m = PT1H30M | a quarter of an hour = PT15M | 2 weeks = P14D | 18 months = P1Y6M
    en PT5M = PT5M | hours | 5 | a few minutes | 5 or 10 minutes | half a month
    de eine halbe Stunde = PT30M | anderthalb Stunden = PT1H30M | eine Viertelstunde = PT15M
"""
MOMENTS = """
    en tomorrow = 2027-01-05 | the day after tomorrow = 2027-01-06 | Friday = 2027-01-08 | monday = 2027-01-11
    en this monday = 2027-01-04 | last friday = 2027-01-01 | friday next week = 2027-01-15 | the 23rd = 2027-01-23
    en March 12 = 2027-03-12 | 2nd of Jan = 2028-01-02 | september second = 2027-09-02 | February 29 = 2028-02-29
    en Sun, 05 Aug 2018 = 2018-08-05 | 2027-03-04 = 2027-03-04 | 11/23/2031 = 2031-11-23 | 23/11/2031 = 2031-11-23
    en in three weeks and two days = 2027-01-27 | 2 days ago = 2027-01-02 | in a month = 2027-02-04
    en in an hour and a half = 2027-01-04 11:00:00 | one second from now = 2027-01-04 09:30:01
    en 7pm = 19:00:00 | 12 a.m. = 00:00:00 | noon = 12:00:00 | 07:15 = 07:15:00 | 915pm = 21:15:00
    en 10 at night = 22:00:00 | now = 2027-01-04 09:30:00
    en quarter to six in the evening = 17:45:00 | 30 minutes before 12pm = 11:30:00 | nineteen o clock = 19:00:00
    en tomorrow at 7 pm = 2027-01-05 19:00:00 | 7pm on May 3 = 2027-05-03 19:00:00 | tonight at 8 = 2027-01-04 20:00:00
    en 7:30 = 07:30:00? | tomorrow at 7 = 2027-01-05 07:00:00? | half past six = 06:30:00?
    en 7 | we | may | two hours in | in 2 days ago
    en 3/4/2027 | February 30 | Tuesday, March 12 | next week | good friday | 7 to 9 pm | 7-9pm | 7 - 10 pm
    en after 7pm | by friday | 25:00 | 2 hours | tomorrow at midnight | today or tomorrow | in 99999999 years | 15 am
    de morgen um 19 Uhr = 2027-01-05 19:00:00 | am dritten Mai = 2027-05-03 | 3.5.2027 = 2027-05-03 | die
    de halb acht abends = 19:30:00 | vor zwei Tagen = 2027-01-02 | viertel vor acht = 07:45:00?
    fr demain à 19h30 = 2027-01-05 19:30:00 | vendredi prochain = 2027-01-08
    es mañana a las ocho de la noche = 2027-01-05 20:00:00 | pasado mañana = 2027-01-06
    it tra due giorni = 2027-01-06
    nl over twee dagen = 2027-01-06
    ru через два дня = 2027-01-06 | 12 марта = 2027-03-12
    zh 明天 = 2027-01-05 | 3月12日 = 2027-03-12 | 三天后 = 2027-01-07
    ja 3月12日 = 2027-03-12
"""


@pytest.mark.parametrize(
    ("table", "parse"),
    [
        (NUMBERS, lambda words, language: None if (one := number_in(words, language)) is None else str(one)),
        (DURATIONS, lambda words, language: (one := duration_in(words, language)) and one.iso()),
        (MOMENTS, moment),
    ],
    ids=["numbers", "durations", "moments"],
)
def test_words_give_their_value_or_none(table, parse):
    found = {words: (parse(words, language), value) for language, words, value in cases(table)}
    assert {words: pair for words, pair in found.items() if pair[0] != pair[1]} == {}


def test_habits_settle_what_the_words_leave_open():
    assert moment("7:30", hours=[0] * 18 + [2] * 6) == "19:30:00"
    assert moment("7", hours=[0] * 6 + [2] * 3 + [0] * 15, is_time=True) == "07:00:00"
    assert moment("3/4/2027", day_first=True) == "2027-04-03"
    assert (moment("friday", past=True), moment("March 12", past=True)) == ("2027-01-01", "2026-03-12")


def test_hours_are_counted_across_a_change_of_the_clocks():
    now = datetime(2027, 3, 28, 1, tzinfo=ZoneInfo("Europe/Berlin"))
    assert moment("in 2 hours", now=now) == "2027-03-28 04:00:00"


PIECES = "0 7 12 30 99 2027 9999999999999 1.5 : / - . , ² ٣ at in ago half past to and a pm may friday hours th night"


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", " ", " "]), max_size=9).map("".join) | st.text(max_size=9))
def test_no_words_make_a_parser_raise(words):
    assert number_in(words, EN) is None or any(map(str.isalnum, words))
    assert not (found := duration_in(words, EN)) or found.iso().startswith("P")
    assert moment(words, is_time=True) != ""
