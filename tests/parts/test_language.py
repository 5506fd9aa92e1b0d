"""Which encoder a corpus gets. The texts are model-written."""

import pytest

from godel import BadInput, Router
from godel.parts.pretrained import source
from godel.parts.pretrained.language import looks_english
from godel.parts.pretrained.source import DEFAULT_ENCODER, MULTILINGUAL_ENCODER, find_source
from godel.runtime.route import NO_ROUTE
from godel.runtime.stages.encoder import Encoder
from godel.runtime.windows import load_tokenizer
from godel.service import edit
from godel.service.create import create
from godel.settings import Settings
from godel.store import Store
from godel.store.tables.examples import Example
from tests.helpers import SMALL, crew_for, one_refit, write_csv
from tests.tiny import tiny_encoder

ENGLISH = [text for text, _ in SMALL]
GERMAN = ["schalte das Licht im Wohnzimmer ein", "wie wird das Wetter morgen", "spiele etwas ruhige Musik"]
ROWS = list(zip(GERMAN, ("lights", "weather", "music"), strict=True))
JARGON = "kubectl rollout restart nginx|helm upgrade grafana|psql vacuum analyze|list_dependabot_alerts|npm audit fix"
TYPOS = "trun of teh ligths|whats the wether tomorow|plz chk acct bal|paly smoe musci|cancle my ordr"


@pytest.fixture(scope="module")
def tokenizer():
    return load_tokenizer((find_source(DEFAULT_ENCODER).folder / "tokenizer.json").read_bytes())


def examples(texts, route=1):
    return [Example(0, 0, text, route, 0, 0, "file") for text in texts]


@pytest.mark.parametrize(
    "texts",
    [
        GERMAN,
        ["licht an", "licht aus", "wie spät ist es", "musik lauter", "tür auf", "heizung hoch"],
        ["enciende la luz del salón", "que hora es", "pon algo de música tranquila"],
        ["zet de lamp in de keuken aan", "hoe laat is het nu", "speel wat muziek"],
        ["เปิดไฟห้องนอน", "พรุ่งนี้อากาศเป็นอย่างไร", "เล่นเพลง"],
        ["开灯", "几点了", "打开wifi"],
        ENGLISH[:24] + GERMAN,
        [text for pair in zip(ENGLISH * 40, GERMAN * 400, strict=False) for text in pair],
    ],
)
def test_a_corpus_that_is_wholly_or_partly_in_other_languages_is_told(tokenizer, texts):
    assert not looks_english(examples(texts), tokenizer)


@pytest.mark.parametrize("texts", [ENGLISH, JARGON.split("|"), TYPOS.split("|"), ENGLISH[:9] + GERMAN[:1], ["👍"]])
def test_jargon_typos_a_stray_text_and_none_examples_leave_a_corpus_english(tokenizer, texts):
    assert looks_english(examples(texts) + examples(GERMAN * 3, NO_ROUTE), tokenizer)


def test_plain_init_picks_the_multilingual_encoder(tmp_path):
    created = create(tmp_path / "new", [write_csv(tmp_path / "a.csv", ROWS)])
    assert (created.encoder, created.chose_multilingual) == (MULTILINGUAL_ENCODER, True)
    with Router.open(tmp_path / "new") as router:
        assert router.route("พรุ่งนี้ฝนจะตกไหม").best == "weather"
        assert router._view.model.council.stages["encoder"].multilingual


def test_a_multilingual_router_keeps_its_limits_when_english_comes_to_prevail(tmp_path):
    create(tmp_path / "new", [write_csv(tmp_path / "a.csv", ROWS)], encoder=tiny_encoder(tmp_path / "model"))
    with Store(tmp_path / "new") as store:
        edit.add(store, [write_csv(tmp_path / "b.csv", SMALL + [(f"{text} now", label) for text, label in SMALL])])
        assert one_refit(store).limits == Settings().limits_beyond_english != Settings().limits


def test_a_named_encoder_wins_keeps_the_usual_limits_and_a_night_offers_the_multilingual_one(tmp_path):
    created = create(tmp_path / "new", [write_csv(tmp_path / "a.csv", ROWS)], encoder="all-MiniLM-L6-v2")
    assert (created.encoder, created.line.limits) == (DEFAULT_ENCODER, Settings().limits)
    with Store(tmp_path / "new") as store:
        assert not Encoder(store.in_force().encoders[0], store.artefacts.get).multilingual
        assert crew_for(store).plan("encoder").turn.proposal.recipe["encoder"]["names"] == [MULTILINGUAL_ENCODER]


def test_without_a_network_it_says_why_another_encoder_is_needed(tmp_path, monkeypatch):
    monkeypatch.setitem(source._PINNED_REVISIONS, MULTILINGUAL_ENCODER, "0" * 40)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(BadInput, match=r"not in English need a multilingual encoder.*could not be downloaded"):
        create(tmp_path / "new", [write_csv(tmp_path / "a.csv", ROWS)])
    assert not (tmp_path / "new").exists()
