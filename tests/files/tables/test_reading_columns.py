"""Whole columns at once, sentences, stray quotation marks and chosen encodings."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground import PlaygroundError
from playground.files.tables import cells, shapes
from playground.files.tables.reading import parse_text, read_table
from playground.files.tables.table import Reading, UnknownEncoding, number_column, table_of

PIECES = [*"0001579..,,-+e '(%", "000", "123456789", " m2", " m7", "#DIV/0!", "D+03", "−", "inf"]
SENTENCES = [
    ["I liked it, mostly", "Too long, too loud", "Well made, but cold"],
    ["the cat sat", "the dog ran", "a bird flew off"],
    ["I have 2 cats.", "We saw 3 films.", "It took 4 days!"],
    ['"No," she said, and left.', 'A 5" nail; a rusty one.', '"It never ends, he wrote.'],
    ["It cost 1,200 euros, sadly", "Red, green, and blue", "Fine", "Yes, yes, and yes"],
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), min_size=1))
def test_cells_mean_together_what_each_means_alone(written):
    _, kinds, marks, numbers = shapes.understood("\r".join([*written, ""]).encode(), "t.csv")
    together = kinds, shapes.with_mark(numbers, marks, "."), shapes.with_mark(numbers, marks, ",")
    alone = [cells.meaning(cells.tidy(cell)) for cell in written]
    np.testing.assert_array_equal(np.transpose(together), alone)


def test_faults_in_the_middle_of_a_large_file_are_named_by_their_lines():
    lines = ["x,y,z", *(f"{n}.5,{n % 7},0{n % 3}" for n in range(2, 40_000))]
    lines[18_000], lines[20_000], lines[22_000] = "x,y,z", "1,2,3,4", "1.5,oops,01"
    table = parse_text("\n".join(lines) + "\n", "t.csv")
    reasons = {entry.line: entry.why for entry in table.left_out}
    assert reasons == {18_001: "repeated header", 20_001: "too many cells"}
    assert table.doubtful == {"y"} and "line 22,001 " in table.column("y").complaint
    expected = np.where(table.lines == 22_001, 1, table.lines) + 0.5
    np.testing.assert_array_equal(table.column("x").numbers, expected)
    assert table.column("z").texts_at(slice(-2, None)).tolist() == ["02", "00"]


@pytest.mark.parametrize("name", ["text", "review text"])
@pytest.mark.parametrize("sentences", SENTENCES)
def test_sentences_under_a_header_are_one_column(name, sentences):
    sentences = [*sentences, "And so it went on, day after day."]
    table = parse_text("\n".join([name, *sentences]), "t.csv")
    assert {c.name: c.texts.tolist() for c in table.columns} == {name: sentences}


@pytest.mark.parametrize(
    "rows",
    [
        "text, mood\nso very good, glad\nnot at all, sad\nquite the best, glad\noh no no, sad\n",
        "home town, people\nNew York, 8\nSan Jose, 1\n",
    ],
)
def test_a_table_of_phrases_under_a_title_keeps_its_columns(rows):
    names = [column.name for column in parse_text("Survey\n" + rows, "t.csv").columns]
    assert names == rows.partition("\n")[0].split(", ")


@pytest.mark.parametrize("end", ["", "\n"])
def test_a_quotation_mark_left_open_in_a_remark_costs_no_row(end):
    table = parse_text('x,remark\n1,fine\n2,"odd\n3,fine' + end, "t.csv")
    assert table.column("x").numbers.tolist() == [1, 2, 3]
    assert table.column("remark").texts[1] == '"odd'


def test_a_short_line_of_sizes_above_the_data_is_a_title():
    table = parse_text("2,8,red,white\n" + "1,5,3,4,5,6,7,8,0\n" * 2, "t.csv")
    assert (len(table), len(table.columns), table.left_out[0].why) == (2, 9, "title")


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("cp1250", "Łódź"),
        ("cp1251", "Київ"),
        ("cp1253", "Αθήνα"),
        ("cp1254", "Muğla"),
        ("cp1257", "Rīga"),
        ("cp1255", "חיפה"),
        ("cp1256", "بغداد"),
        ("cp932", "東京"),
        ("gb18030", "广州"),
        ("cp950", "臺北"),
        ("cp949", "서울"),
        ("mac-roman", "Málaga"),
    ],
)
def test_a_chosen_encoding_is_used_and_a_wrong_one_is_named(tmp_path, encoding, word):
    path = tmp_path / "t.csv"
    path.write_bytes(f"x,town\n1,{word}\n2,Rome\n".encode(encoding))
    table = read_table(path, Reading(encoding=encoding))
    assert (table.column("town").texts[0], table.reading.encoding) == (word, encoding)
    with pytest.raises(UnknownEncoding, match=r"Line 2 of t\.csv .*UTF-8"):
        read_table(path, Reading(encoding="utf-8"))


def test_an_encoding_that_is_not_found_or_not_offered_says_what_to_choose(tmp_path):
    path = tmp_path / "t.csv"
    path.write_bytes("x,town\n1,Ťapešovo\n".encode("cp1250"))
    with pytest.raises(UnknownEncoding, match="--encoding"):
        read_table(path)
    path.write_bytes("x,y\n1,2\n".encode("utf-16"))
    with pytest.raises(UnknownEncoding, match="Cyrillic"):
        read_table(path, Reading(encoding="cp1251"))
    with pytest.raises(PlaygroundError, match="cp1250"):
        Reading(encoding="rot13")


def test_an_infinity_in_a_ready_made_column_makes_only_that_column_doubtful():
    gappy, endless = np.array([0.5, np.nan]), np.array([1, np.inf])
    table = table_of("t.npy", [number_column("a", gappy), number_column("a", endless)])
    assert table.doubtful == {"a (2)"} and "Row 2 " in table.column("a (2)").complaint
    assert table.column("a").followed_by(table.column("a")).texts.tolist() == ["0.5", ""] * 2
