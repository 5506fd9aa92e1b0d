import pytest

from godel import BadInput
from godel.formats import read_examples
from godel.formats.columns import Columns
from godel.formats.home_assistant.stand_ins import stand_ins
from godel.service import edit
from tests.formats.samples import TEMPLATES, one_template, pairs, reasons


def test_a_template_is_a_family_of_a_few_sentences(read):
    reading = read(TEMPLATES, "en.yaml")
    families = {}
    for row in reading.rows:
        families.setdefault(row.family, set()).add(row.text)
    devices = {text.removeprefix("open ").removeprefix("the ") for text in families["open <name>"]}
    assert devices <= {"garage door", "blinds", "curtains", "front gate", "skylight"}
    assert len(families["open <name>"]) == 6
    orders, sides = ("now unlock", "unlock now"), ("left", "right")
    assert families["(now;unlock) <door>"] == {f"{order} {side} door" for order in orders for side in sides}
    assert {text.split()[2] for text in families["open to {5..7:level} [percent]"]} == {"5", "6", "7"}
    assert reasons(reading) == [(7, "no file defines the rule <unheard>; give the file that does too")]


@pytest.mark.parametrize("given", ["", "sentences/en", "sentences/en/HassDim/name_only.yaml"])
def test_the_folder_layout_finds_its_rules_lists_and_descriptions(save, tmp_path, given):
    save("ha/sentences/en/HassDim/name_only.yaml", "language: en\ndata:\n- sentences: ['<dim> to {level} {tone}']")
    save("ha/rules/en/verbs.yaml", "language: en\nexpansion_rules: {dim: dim}")
    save("ha/rules/fr/verbs.yaml", "language: fr\nexpansion_rules: {dim: baisse}")
    save("ha/lists/lights.yaml", "lists: {level: {range: {from: 5, to: 5}}}")
    save("ha/lists/en/lights.yaml", "language: en\nlists: {tone: {values: [off]}}")
    save("ha/intents.yaml", "HassDim: {description: Dims, slot_combinations: {}}")
    reading = read_examples([tmp_path / "ha" / given], Columns())
    assert [(row.text, row.label, row.description) for row in reading.rows] == [("dim to 5 off", "HassDim", "Dims")]


def test_an_edited_file_of_templates_adds_only_the_new_template(save, empty):
    edit.add(empty, [save("en.yaml", TEMPLATES)])
    assert edit.add(empty, [save("en.yaml", TEMPLATES.replace('["open <', '["[just] lift", "open <'))]).added == 2


def drawn(read, language, template, **block):
    document = {"language": language, "intents": {"A": {"data": [{"sentences": [template], **block}]}}}
    return {row.text for row in read(document, "a.yaml").rows}


@pytest.mark.parametrize("language", ["de", "de-CH"])
def test_stand_ins_are_in_the_templates_language(read, language):
    assert drawn(read, language, "{name} auf", name_domains="lock") == {"Haustür auf", "Hintertür auf", "Seitentür auf"}


@pytest.mark.parametrize("language", ["de", "fr", "es", "nl", "th"])
@pytest.mark.parametrize("template", ["{name}", "{floor}", "{timer_command}", "{album}"])
def test_no_other_language_gets_english_stand_ins(read, language, template):
    assert drawn(read, language, template) & set(stand_ins(template[1:-1], (), "en")) <= {"radio"}  # Theirs too.


def test_a_lock_gets_more_sentences_since_its_verbs_mean_the_opposite_for_a_blind(read):
    assert len(drawn(read, "de", "(a|b|c) " * 9, name_domains="lock")) == 24


def test_a_template_with_countless_sentences_is_sampled(read):
    assert len(read(one_template("(a|b|c) " * 200), "en.yaml").rows) == 6


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (one_template("go [<a>]", a="x <b>", b="(y|<a>)"), "<a> refers to itself"),
        (
            one_template("<r40>", r0="x", **{f"r{n + 1}": f"<r{n}><r{n}>" for n in range(40)}),
            "limit of 5,000 characters",
        ),
        (one_template("<r99>", r0="x", **{f"r{n + 1}": f"<r{n}>" for n in range(99)}), "limit of 100 levels"),
        (one_template("{1.." + "9" * 4_500 + ":level}"), "too long for a list or a range"),
        (one_template("turn (on"), "check its brackets"),
    ],
)
def test_a_template_that_cannot_end_or_be_parsed_is_refused(read, document, cause):
    with pytest.raises(BadInput, match=cause):
        read(document, "en.yaml")


def test_a_value_with_no_brackets_is_plain_text_as_in_hassil(read):
    document = one_template("play {song}") | {"lists": {"song": {"values": ["stop; go"]}}}
    assert pairs(read(document, "en.yaml")) == [("play stop; go", "A")]


def test_a_sentence_has_its_marks_and_its_fixed_slots(read):
    block = {"sentences": ["e\u0301 {area}  {tone:color} {down:step} {x:@x}"], "slots": {"all": True, "code": "007"}}
    lists = {"tone": {"values": [{"in": "(warm)", "out": 2700}]}, "x": {"values": ["now"]}}
    lists["down"] = {"range": {"from": 5, "to": 5, "multiplier": -1}}
    reading = read({"language": "en", "intents": {"A": {"data": [block]}}, "lists": lists}, "en.yaml")
    for row in reading.rows:
        area, *others = row.annotation.marks
        assert row.text[area.start : area.end] == area.value in stand_ins("area", (), "en")
        assert [(row.text[start:end], value) for _, start, end, value in others] == [("warm", 2700), ("5", -5)]
        assert row.annotation.implied == {"all": True, "code": "007"}
    assert reading.schemas["A"]["properties"]["step"] == {"type": "integer", "minimum": -5, "maximum": -5}
    assert list(reading.value_lists) == ["color"]


def test_the_values_of_a_list_add_up_over_files(save):
    first = save("a.yaml", one_template("paint {color}") | {"lists": {"color": {"values": ["red"]}}})
    second = save("b.yaml", {"language": "en", "lists": {"color": {"values": [{"in": "nav(y|i)", "out": "blue"}]}}})
    values = read_examples([first, second], Columns()).value_lists["color"].values
    assert {one.value: set(one.spellings) for one in values} == {"red": set(), "blue": {"navy", "navi"}}


def test_the_folder_layout_takes_domains_and_required_slots_from_its_intents(save, tmp_path):
    blocks = [
        {"sentences": ["dim {name}"], "name_domains": "usual"},
        {"sentences": ["dim"], "inferred_domain": "light"},
    ]
    save("ha/sentences/en/HassDim/any.yaml", {"language": "en", "data": blocks})
    combination = {"context_area": True, "name_domain_groups": {"usual": ["fan"]}}
    save(
        "ha/intents.yaml",
        {"HassDim": {"slots": {"area": {"required": True}}, "slot_combinations": {"any": combination}}},
    )
    reading = read_examples([tmp_path / "ha"], Columns())
    (named, inferred), *_ = reading.templates.values()
    assert (named["requires_context"], inferred["slots"]) == ({"domain": ["fan"]}, {"domain": "light"})
    assert named["context_area"] and reading.schemas["HassDim"]["required"] == ["area"]
