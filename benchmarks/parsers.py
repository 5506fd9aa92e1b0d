"""godel's reading of dates and times beside dateparser's, on the marks in two training files."""

import json
import random
import re
import time
from collections import defaultdict
from pathlib import Path

from common import main, report
from dateparser import DateDataParser

from godel.runtime.arguments.parsers.languages import language_of
from godel.runtime.arguments.parsers.moments import ANY_MOMENT, Habits, moment_in

ENGLISH = language_of("en")
SETTINGS = {"RELATIVE_BASE": ANY_MOMENT, "PREFER_DATES_FROM": "future", "RETURN_TIME_AS_PERIOD": True}


def phrases(data: Path) -> list[tuple[str, str]]:
    marked, chance = defaultdict(list), random.Random(7)
    for row in map(json.loads, (data / "restaurants8k/train.jsonl").read_text("utf-8").splitlines()):
        for mark in row["entities"]:
            marked[mark["entity"]].append(row["text"][mark["start"] : mark["end"]])
    marked["timeRange"] = re.findall(r"\[([^]]*)\]\(timeRange\)", (data / "snips/train.yml").read_text("utf-8"))
    return [(name, words) for name in ("date", "time", "timeRange") for words in chance.sample(marked[name], 100)]


def dates(data: Path) -> None:
    some, theirs, found = phrases(data), DateDataParser(["en"], settings=SETTINGS), []
    parsers = {
        "godel": lambda name, words: moment_in(words, ENGLISH, ANY_MOMENT, Habits(is_time=name == "time")),
        "dateparser": lambda _, words: (
            theirs.get_date_data(words if "second" in words else ENGLISH.in_digits(words)).date_obj
        ),
    }
    for parser, parse in parsers.items():
        for one in some[::10]:
            parse(*one)
        start = time.process_time()
        found.append([parse(*one) for one in some])
        microseconds = round(1e6 * (time.process_time() - start) / len(some))
        report(parser, phrases=len(some), values=sum(map(bool, found[-1])), microseconds=microseconds)
    for (_, words), ours, other in zip(some, *found, strict=True):
        if ours and other and (ours.day not in (None, other.date()) or ours.clock not in (None, other.time())):
            report("they differ", words=words, godel=[one and str(one) for one in ours[:2]], dateparser=str(other))


if __name__ == "__main__":
    main(dates)
