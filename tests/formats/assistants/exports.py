"""Assistants' exports, all model-written."""

import io
import json
import zipfile

LUIS = {
    "luis_schema_version": "7.0.0",
    "name": "trips",
    "culture": "en-us",
    "intents": [{"name": "Book"}, {"name": "None"}, {"name": "Unused"}],
    "closedLists": [{"name": "seat", "subLists": [{"canonicalForm": "aisle", "list": ["window"]}]}],
    "utterances": [
        {
            "text": "fly to São Paulo now",
            "intent": "Book",
            "entities": [{"entity": "city", "role": "to", "startPos": 7, "endPos": 15, "children": []}],
        },
        {"text": "tell me a joke (please)", "intent": "None", "entities": []},
    ],
    "patterns": [{"pattern": "^(book|get) [[me ]one ]{seat} seat to {city:to}[ \\(return\\)]^", "intent": "Book"}],
}

SNIPS = {
    "language": "en",
    "entities": {"room": {"data": [{"value": "hall", "synonyms": []}]}, "snips/number": {}},
    "intents": {
        "light": {
            "utterances": [
                {
                    "data": [
                        {"text": "light the "},
                        {"text": "café", "entity": "room", "slot_name": "in"},
                        {"text": "!"},
                    ]
                },
                {"data": [{"text": "more light"}]},
            ]
        },
        "unused": {"utterances": []},
    },
}

SNIPS_INTENT = """\
type: intent
name: fly
slots:
  - {name: to, entity: city}
utterances:
  - fly from [from:city](Oslo) to [to](Rome)
  - "[from] to [to]"
  - seats for [party:snips/number]
  - note: this is no text
"""
SNIPS_ENTITY = "type: entity\nname: city\nvalues:\n  - [Tromsø, Oslo]\n"

ALEXA = {
    "interactionModel": {
        "languageModel": {
            "invocationName": "café",
            "intents": [
                {"name": "AMAZON.StopIntent", "samples": []},
                {"name": "AMAZON.FallbackIntent", "samples": ["sing a song"]},
                {
                    "name": "Order",
                    "slots": [
                        {"name": "drink", "type": "Drink", "samples": ["a {drink}"]},
                        {"name": "when", "type": "AMAZON.TIME"},
                        {"name": "deliveryNote", "type": "AMAZON.SearchQuery"},
                    ],
                    "samples": [
                        "one {drink}",
                        "ready at {when}",
                        "add {deliveryNote}",
                        "{deliveryNote}",
                        "{rum|drink}",
                    ],
                },
            ],
            "types": [{"name": "Drink", "values": [{"id": "1", "name": {"value": "café", "synonyms": ["brew"]}}]}],
        },
        "prompts": [],
    }
}


def phrase(*parts, template=False):
    return {"data": [{"text": part} if isinstance(part, str) else part for part in parts], "isTemplate": template}


DIALOGFLOW = {
    "agent.json": {"language": "en", "supportedLanguages": ["es"], "mlMinConfidence": 0.3},
    "package.json": {"version": "1.0.0"},
    "entities/dish.json": {"name": "dish"},
    "entities/dish_entries_en.json": [{"value": "SOUP_1", "synonyms": ["soup"]}],
    "intents/order_food.json": {"name": "order/food", "contexts": [], "priority": 500000, "fallbackIntent": False},
    "intents/order_food_usersays_en.json": [
        phrase("one ", {"text": "crêpe", "alias": "dish", "meta": "@dish"}, {"text": " now", "meta": "@sys.ignore"}),
        phrase("bring @dish:main to al@example.com.", template=True),
    ],
    "intents/order_food_usersays_es.json": [phrase("tengo hambre")],
    "intents/fallback.json": {"name": "Default Fallback Intent", "fallbackIntent": True},
    "intents/fallback_usersays_en.json": [phrase("sing a song")],
    "intents/old.json": {"name": "hours", "contexts": ["signed_in"], "userSays": [phrase("when do you open")]},
    "intents/off.json": {"name": "off", "priority": -1, "userSays": [phrase("close my account")]},
    "intents/yes.json": {"name": "order - yes", "contexts": ["order-followup"], "userSays": [phrase("yes")]},
    "intents/welcome.json": {"name": "welcome", "events": [{"name": "WELCOME"}]},
    "intents/lost_usersays_en.json": [phrase("who owns me")],
}


def zipped(files, folder=""):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(folder + name), json.dumps(content), zipfile.ZIP_DEFLATED)
    return saved.getvalue()
