"""Other programs' files, all model-written, and ways to look at what is read from them."""

import io
import zipfile

from openpyxl import Workbook

RASA = """\
version: "3.1"
nlu:
- intent: pay
  examples: |
    - pay [Ana](person)
    - pay [my mum](person:mother)

    - Pay [Bo]{"entity": "person", "role": "payee"}!
    - pay [Cy][{"entity": "person"}, {"entity": "firm"}]
    - pay [soon] (or not)
    forgot the dash
- intent: yes
  metadata: {mood: good}
  examples:
  - text: |
      go [ahead](how)
    metadata: {mood: great}
  - text: on
- intent: faq/hours
  examples: |
    - when do you open
- synonym: mother
  examples: |
    - mum
- regex: code
  examples: |
    - \\d{4}
- lookup: person
  examples: |
    - Ana
- intent: off
"""


SEMANTIC_ROUTER = """\
encoder_type: openai
routes:
- name: no
  description: Declines
  function_schemas: &schemas [{name: f}]
  llm: {module: antigravity, class: Model}
  score_threshold: !!python/object/apply:antigravity.fly [0.3]
  utterances: [off, 007, "not now", {image: a.png}]
- {name: later, utterances: [], function_schemas: *schemas}
"""


TEMPLATES = """\
language: en
intents:
  Open:
    data:
    - sentences: ["open <name>"]
      requires_context: {domain: cover}
    - sentences: ["(now;unlock) <door>", "open to {5..7:level} [percent]", "<unheard> of"]
      lists: {side: {values: [{in: "(left|right)", out: x}]}}
expansion_rules:
  door: "{side} door"
"""


TOOLS = [
    {"name": "get_weather", "description": "Get the forecast for a city.", "annotations": {"readOnlyHint": True}},
    {"name": "send_email", "description": "Send an email to a recipient.", "inputSchema": {"type": "object"}},
    {"name": "delete_file", "description": "Delete a file from the disk.", "inputSchema": {"type": "object"}},
    {
        "name": "calendar",
        "description": "Manage the calendar.",
        "inputSchema": {"properties": {"action": {"enum": ["create_event", "cancel_event"]}}},
    },
]


def user(text):
    return {"role": "user", "content": text}


def reply(text=None, *tools):
    calls = [{"type": "function", "function": {"name": tool, "arguments": "{}"}} for tool in tools]
    return {"role": "assistant", "content": text, "tool_calls": calls}


CHATS = [
    {
        "messages": [
            user("rain?"),
            reply(None, "weather"),
            {"role": "tool"},
            reply(None, "map"),
            user("ta"),
            reply("Ok."),
        ]
    },
    {
        "messages": [
            user([{"type": "text", "text": "ring Al"}]),
            {"role": "assistant", "function_call": {"name": "call"}},
        ]
    },
    {"messages": [user("mail Bo")], "choices": [{"message": reply(None, "mail", "mail")}]},
    {"messages": [user("book it"), reply("Where?"), user("both"), reply(None, "mail", "call"), user("hello")]},
]


def pairs(reading):
    return [(row.text, row.label) for row in reading.rows]


def marks(reading):
    """For each row, its marks by their letters, or None if it says nothing of arguments."""
    return [
        row.annotation
        and [
            (name, row.text[start:end], *[value][: value is not None])
            for name, start, end, value in row.annotation.marks
        ]
        for row in reading.rows
    ]


def lists(reading):
    return {
        name: ("closed" if one.closed else "open", {value: set(texts) for value, texts, _ in one.values}, *one.patterns)
        for name, one in reading.value_lists.items()
    }


def reasons(reading, which="left_out"):
    return [(place.line or place.part or place.file.name, reason) for place, reason in getattr(reading, which)]


def one_template(sentence, **rules):
    return {"language": "en", "intents": {"A": {"data": [{"sentences": [sentence]}]}}, "expansion_rules": rules}


def book(**sheets):
    made, saved = Workbook(), io.BytesIO()
    for title, table in sheets.items():
        sheet = made.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "old" else "visible"
        for row in table:
            sheet.append(row)
    made.save(saved)
    return saved.getvalue()


def rewritten(data, old, new):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(saved, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return saved.getvalue()
