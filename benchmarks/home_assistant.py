"""Whole calls on Home Assistant's own test sentences: as they are, with a polite filler, and with a typo.

A typo spares digits and the words of free text, which nothing could restore. The fillers are model-written.
"""

import random
import re
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from common import godel, main, percent, report, workspace
from hassil import Intents, TextSlotList, recognize_best
from hassil.util import merge_dict

from godel import Decision, Router

FOLDER, SEED, CHANGED = "formats/home-assistant", 1, 600
# Before the sentence, inside it, and after it.
FILLERS = {
    "en": (
        "hey there,|would you kindly|do me a favour and|be a dear and|okay so|excuse me,|if it's not a bother,|"
        "I was hoping you could|listen, buddy,|when you have a spare moment,|morning!|might I ask you to|"
        "hi, could you maybe|sorry, but can you|right then,|I'd be grateful if you would",
        "kindly|um|just|, if you would,|like|, pretty please,",
        "thanks|thank you very much|if you don't mind|, cheers|when you get a chance|right away|, my friend|"
        ", that would be lovely|if you can|, much obliged|at your convenience|, will you?|ok thanks|, you're the best",
    ),
    "de": (
        "hallo,|sei so gut und|tu mir den Gefallen und|okay also|entschuldige,|wenn es keine Umstände macht,|hey du,|"
        "guten Abend,|wärst du so freundlich:|ach ja,|hör zu,|mein Lieber,|grüß dich,|eine Bitte:",
        "freundlicherweise|einfach|kurz|, sei so lieb,|vielleicht|bittschön",
        "vielen Dank|dankeschön|, wenn es geht|, das wäre nett|, sei so lieb|, danke dir|wenn du Zeit hast|, ja?|"
        ", falls möglich|, besten Dank auch|, du bist ein Schatz|, wenn es dir nichts ausmacht|, wenn's genehm ist",
    ),
}
KEYBOARDS = {"en": ("qwertyuiop", "asdfghjkl", "zxcvbnm"), "de": ("qwertzuiopü", "asdfghjklöä", "yxcvbnm")}
FREE_TEXT = ("search_query", "item", "message", "conversation_command")


class Case(NamedTuple):
    text: str
    intent: str
    slots: dict[str, Any]
    values: dict[str, list[Any]]

    def is_right(self, intent: str | None, arguments: dict[str, Any]) -> bool:
        """The tests may leave out the domain that a sentence implies, and list several values that will do."""
        given = {name: value for name, value in arguments.items() if name != "domain" or name in self.slots}
        return (intent, given.keys()) == (self.intent, self.slots.keys()) and all(
            given[name] in (value if isinstance(value, list) else [value]) for name, value in self.slots.items()
        )

    def free_words(self) -> set[str]:
        names = (*FREE_TEXT, *["name"] * ("Timer" in self.intent))
        return set(re.findall(r"\w+", str([self.slots.get(name, "") for name in names]).lower()))


def load(file: Path) -> Any:
    return yaml.load(file.read_text("utf-8"), yaml.CSafeLoader)


def cases(folder: Path, language: str) -> Iterator[Case]:
    for file in sorted((folder / "tests" / language).glob("*/*.yaml")):
        tests = load(file)
        values = {
            "name": [{"value": e["name"], "context": {"domain": e["domain"]}} for e in tests.get("entities", ())],
            **{name: [one["name"] for one in tests.get(f"{name}s", ())] for name in ("area", "floor")},
        }
        for test in tests["tests"]:
            yield from (Case(text, file.parent.name, test.get("slots") or {}, values) for text in test["sentences"])


def with_filler(case: Case, language: str, chance: random.Random) -> str:
    before, inside, after = (chance.choice(fillers.split("|")) for fillers in FILLERS[language])
    text = case.text.rstrip("?.!")
    first, *rest = text.split()
    is_in_a_value = not rest or f"{first} {rest[0]}".lower() in str(case.slots).lower()
    ways = [f"{before} {text}", f"{text} {after}"] * 2 + [f"{before} {text} {after}"]
    return chance.choice(ways + [f"{first} {inside} {' '.join(rest)}"] * (not is_in_a_value)).replace(" ,", ",")


def with_typo(case: Case, language: str, chance: random.Random) -> str:
    text, free = case.text, case.free_words()
    words = [word for word in re.finditer(r"[^\W\d_]{2,}", text) if word[0].lower() not in free]
    if not words:
        return text
    word = chance.choice(words)
    at = chance.randrange(word.start(), word.end() - 1)
    row = next((row for row in KEYBOARDS[language] if text[at].lower() in row), "sß")
    beside = chance.choice([key for n, key in enumerate(row) if abs(n - row.find(text[at].lower())) == 1])
    last = chance.randrange(*word.span())
    slips = [
        text[:last] + text[last + 1 :],
        text[:last] + text[last] + text[last:],
        text[:at] + text[at + 1] + text[at] + text[at + 2 :],
        text[:at] + beside + text[at + 1 :],
        text[:at] + beside + text[at:],
        chance.choice([text[: at + 1] + " " + text[at + 1 :], text[: word.end()] + text[word.end() :].lstrip()]),
    ]
    return chance.choice([slip for slip in slips if slip != text])


def hassil_alone(folder: Path, language: str) -> Callable[[Case], tuple[str | None, dict[str, Any]]]:
    """Loaded without any of godel's code."""
    everything: dict[str, Any] = {"intents": {}}
    for pattern in ("lists/*.yaml", f"lists/{language}/*", f"rules/{language}/*", f"sentences/{language}/_common.yaml"):
        for file in sorted(folder.glob(pattern)):
            merge_dict(everything, load(file))
    about = load(folder / "intents.yaml")
    for file in sorted(folder.glob(f"sentences/{language}/*/*.yaml")):
        groups = about[file.parent.name]["slot_combinations"][file.stem].get("name_domain_groups")
        for block in load(file)["data"]:
            if domains := block.get("name_domains"):
                block["requires_context"] = {"domain": groups[domains] if isinstance(domains, str) else domains}
            block["slots"] = {"domain": block["inferred_domain"]} if "inferred_domain" in block else {}
            everything["intents"].setdefault(file.parent.name, {"data": []})["data"].append(block)
    intents = Intents.from_dict(everything)

    def answer(case: Case) -> tuple[str | None, dict[str, Any]]:
        lists = {name: TextSlotList.from_strings(case.values[name]) for name in ("area", "floor")}
        lists["name"] = TextSlotList.from_tuples((e["value"], e["value"], e["context"]) for e in case.values["name"])
        if not (result := recognize_best(case.text, intents, dict(lists), best_slot_name="name")):
            return None, {}
        slots = {name: one.value for name, one in result.entities.items()}
        return result.intent.name, {name: one.strip() if isinstance(one, str) else one for name, one in slots.items()}

    return answer


def timed(answer: Callable[[Case], Any], tried: list[Case]) -> tuple[list[Any], float]:
    """The answers, and their median CPU time in milliseconds."""
    answers, seconds = [], []
    for case in tried:
        start = time.process_time()
        answers.append(answer(case))
        seconds.append(time.process_time() - start)
    return answers, round(1000 * statistics.median(seconds), 2)


def scores(pairs: list[tuple[Case, Decision]]) -> dict[str, float]:
    marks = [(case.is_right(one.route, one.arguments), one.ready) for case, one in pairs]
    return {
        "sentences": len(marks),
        "whole": percent(right for right, _ in marks),
        "ready_and_right": percent(right and ready for right, ready in marks),
        "ready_and_wrong": percent(ready and not right for right, ready in marks),
    }


def measure(home: Path, folder: Path, language: str) -> None:
    tests, hassil, chance = list(cases(folder, language)), hassil_alone(folder, language), random.Random(SEED)
    with Router.open(home) as router:

        def route(case: Case) -> Decision:
            return router.route(case.text, values=case.values)

        decisions, milliseconds = timed(route, tests)
        report(f"{language} as written", **scores(list(zip(tests, decisions, strict=True))), cpu_ms=milliseconds)
        for name, change in (("a filler", with_filler), ("a typo", with_typo)):
            tried = [case._replace(text=change(case, language, chance)) for case in chance.sample(tests, CHANGED)]
            (decisions, milliseconds), (answers, its_milliseconds) = timed(route, tried), timed(hassil, tried)
            rows = list(zip(tried, decisions, answers, strict=True))
            report(
                f"{language} with {name}",
                **scores([row[:2] for row in rows]),
                cpu_ms=milliseconds,
                hassil_whole=percent(case.is_right(*its) for case, _, its in rows),
                hassil_wrong=percent(bool(its[0]) and not case.is_right(*its) for case, _, its in rows),
                hassil_cpu_ms=its_milliseconds,
                where_no_template_matches=scores([(case, one) for case, one, its in rows if not its[0]]),
            )


def in_language(data: Path, language: str) -> None:
    with workspace() as home:
        godel(home, "init", data / FOLDER / "sentences" / language)
        measure(home, data / FOLDER, language)


def english(data: Path) -> None:
    in_language(data, "en")


def german(data: Path) -> None:
    in_language(data, "de")


if __name__ == "__main__":
    main(english, german)
