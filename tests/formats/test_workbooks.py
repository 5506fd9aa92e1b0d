import datetime

from tests.formats.samples import book, pairs, reasons, rewritten


def test_a_merged_cell_counts_in_each_of_its_rows_and_a_bad_description_loses_no_row(read):
    rows = [["intent", "text", "description"], [None, None, "(optional)"], ["greet", "hi", "#N/A"], [], [None, "yo"]]
    rows += [[None, "no label"], [], [None, "nor here"], ["leave", "bye"]]
    ranges = "".join(f'<mergeCell ref="{cells}"/>' for cells in ("A1:A2", "B1:B2", "A3:A5", "A7:A8", "A9:A1048576"))
    merges = f"</sheetData><mergeCells>{ranges}</mergeCells>".encode()
    reading = read(rewritten(book(one=rows), b"</sheetData>", merges), "a.xlsx")
    assert pairs(reading) == [("hi", "greet"), ("yo", "greet"), ("bye", "leave")]
    assert [place.part[-1] for place, _ in reading.left_out] == ["2", "6", "8"]
    assert reading.rows[0].description is None


def test_each_sheet_of_a_workbook_is_a_table(read):
    day = datetime.date(2030, 1, 2)
    content = book(
        one=[
            ["My bot"],
            [],
            ["Label", "TEXT", "added"],
            [1, "hi", day],
            [2.0, 42],
            [],
            ["=6*7", "saved"],
            ["=A1", "x"],
        ],
        two=[["text", "intent"], ["bye", "leave"], ["what", "#N/A"], [day, "when"]],
        notes=[["to do"]],
        old=[["text", "label"], ["gone", "x"]],
    )
    reading = read(rewritten(content, b"6*7</f><v />", b"6*7</f><v>42.0</v>"), "a.xlsx")
    assert pairs(reading) == [("hi", "1"), ("42", "2"), ("saved", "42"), ("bye", "leave")]
    assert [(part, reason[:22]) for part, reason in reasons(reading)] == [
        ("sheet 'one' row 8", "its label is a formula"),
        ("sheet 'two' row 3", "its label is the error"),
        ("sheet 'two' row 4", "its text is stored as "),
        ("sheet 'notes'", "the sheet has no colum"),
        ("sheet 'old'", "the sheet is hidden"),
    ]


def test_a_truth_value_is_spelled_as_a_spreadsheet_saves_it_in_csv(read):
    assert pairs(read(book(one=[["text", "label"], ["sure", True]]), "a.xlsx")) == [("sure", "TRUE")]
