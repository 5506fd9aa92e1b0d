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

from godel import Router

FOLDER, SEED, MOST_CHANGED = "formats/home-assistant", 1, 1110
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


def measure(check: str, router: Router, hassil: Callable[[Case], Any], tried: list[Case], *, changed: bool) -> None:
    decisions, seconds, answers, its_seconds = [], [], [], []
    for case in tried:
        start = time.process_time()
        decisions.append(router.route(case.text, values=case.values))
        seconds.append((between := time.process_time()) - start)
        answers.append(hassil(case))
        its_seconds.append(time.process_time() - between)
    groups = {check: range(len(tried))}
    groups |= (
        {f"{check}, which no template matches": [n for n, one in enumerate(answers) if not one[0]]} if changed else {}
    )
    for name, rows in groups.items():
        right = {n: tried[n].is_right(decisions[n].route, decisions[n].arguments) for n in rows}
        report(
            name,
            sentences=len(rows),
            whole=percent(right.values()),
            ready_and_right=percent(decisions[n].ready and right[n] for n in rows),
            ready_and_wrong=percent(decisions[n].ready and not right[n] for n in rows),
            hassil_whole=percent(tried[n].is_right(*answers[n]) for n in rows),
            hassil_wrong=percent(bool(answers[n][0]) and not tried[n].is_right(*answers[n]) for n in rows),
            median_cpu_ms=round(1000 * statistics.median(seconds[n] for n in rows), 2),
            hassil_median_cpu_ms=round(1000 * statistics.median(its_seconds[n] for n in rows), 2),
        )


def in_language(data: Path, language: str) -> None:
    folder, chance = data / FOLDER, random.Random(SEED)
    tests, hassil = list(cases(folder, language)), hassil_alone(folder, language)
    with workspace() as home:
        godel(home, "init", folder / "sentences" / language)
        with Router.open(home) as router:
            measure(f"{language} as written", router, hassil, tests, changed=False)
            for change in (with_filler, with_typo):
                some = chance.sample(tests, min(len(tests), MOST_CHANGED))
                tried = [case._replace(text=change(case, language, chance)) for case in some]
                measure(f"{language} {change.__name__.replace('_', ' a ')}", router, hassil, tried, changed=True)


def english(data: Path) -> None:
    in_language(data, "en")


def german(data: Path) -> None:
    in_language(data, "de")


if __name__ == "__main__":
    main(english, german)
