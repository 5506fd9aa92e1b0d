import pytest
from typer.testing import CliRunner

from godel import BadInput
from godel.cli import app_for
from godel.formats import read_examples
from godel.formats.columns import Columns
from godel.formats.rows import read_text
from tests.formats.samples import pairs

TABLE = "text,label\r\nit\u2019s 5 € at the café,pay\r\n"


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_another_encoding_is_named_as_the_cause_and_read_once_it_is_given(save, encoding):
    file = save("a.csv", TABLE.encode(encoding))
    with pytest.raises(BadInput, match=r"not UTF-8 text.*another encoding; save it as UTF-8, or .* --encoding"):
        read_examples([file], Columns())
    assert pairs(read_examples([file], Columns(), encoding=encoding)) == [("it\u2019s 5 € at the café", "pay")]


@pytest.mark.parametrize("given", ["UTF-8", "windows-1252"])
def test_utf_16_is_never_read_as_letters_with_zeros_between(save, given):
    with pytest.raises(BadInput, match="another encoding"):
        read_text(save("a.txt", "hello\n".encode("utf-16-le")), given)


@pytest.mark.parametrize(("saved", "given"), [("utf-8-sig", "windows-1252"), ("utf-8", "utf-16")])
@pytest.mark.parametrize(("name", "content"), [("a.csv", "text,label\nhi,hey\n"), ("a.json", '[{"text": "a"}]\n')])
def test_a_wrong_encoding_that_decodes_is_named_as_the_likely_cause(save, name, content, saved, given):
    with pytest.raises(BadInput, match=f"{name} is likely not {given} text.*leave out --encoding"):
        read_examples([save(name, content.encode(saved))], Columns(), encoding=given)


def test_a_right_encoding_is_not_blamed_for_a_missing_column(save):
    with pytest.raises(BadInput, match=r"a\.csv line 1 has no text column"):
        read_examples([save("a.csv", "said,label\nhi,hey\n".encode("utf-16"))], Columns(), encoding="utf-16")


@pytest.mark.parametrize("name", ["ansi-ish", "hex", "undefined", "a\0"])
def test_an_unknown_encoding_is_refused(save, name):
    with pytest.raises(BadInput, match="--encoding got"):
        read_text(save("a.txt", "hi"), name)


@pytest.mark.parametrize(
    "command",
    [
        "init F --home new",
        "add F",
        "eval F",
        "observe F",
        "route --file F",
        "compare F F",
        "skill record F",
        "skill submit F",
        "core submit F",
        "app draft F",
        "app submit F --contract F",
    ],
)
def test_every_command_decodes_its_files_as_it_is_told(save, empty, command):
    save("F", "café".encode("windows-1252"))
    arguments = [*command.split(), "--encoding", "ascii"]
    result = CliRunner().invoke(app_for(arguments), arguments, env={"GODEL_HOME": str(empty.home)})
    assert "F is not ascii text: line 1" in str(result.exception)
