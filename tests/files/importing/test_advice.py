"""What is said about a table's columns and encoding, on the command line and in Python."""

import json

import pytest

import playground
from playground.cli import main
from playground.core.errors import PlaygroundError
from tests.files.importing.examples import POLISH, WINES


@pytest.fixture
def fit(tmp_path, capsys):
    def run(content, *options):
        (tmp_path / "t.csv").write_bytes(content)
        main(["fit", str(tmp_path / "t.csv"), "--model", "knn", *options])
        return capsys.readouterr()

    return run


def test_the_advice_on_free_text_works(fit):
    table = WINES.to_csv(index=False).encode()
    assert "sole input" in (said := fit(table).out) and "tick" not in said
    assert "Leave “Remarks” out" in fit(table, "--x", "alcohol,Remarks").err
    assert "spectrum" in fit(table, "--x", "Remarks").out


def test_an_identifier_is_named_while_it_is_in_use(fit):
    table = WINES.to_csv(index=False).encode()
    said = json.loads(fit(table, "--x", "Id,ash", "--json").out)["warnings"]
    assert "“Id” is an identifier" in said[0] and "--standardize" in said[1]
    assert playground.fit("knn", WINES, "Class", columns=["Id", "ash"]).warnings == said
    assert playground.fit("knn", WINES, "Class", columns=["alcohol", "ash"]).warnings == []
    assert "input_spreads" in fit(table, "--standardise").out


def test_an_assumed_encoding_is_named_but_is_no_warning(fit):
    polish = POLISH.encode("cp1250")
    assert "Windows-1252" in fit(polish).err
    assert "--encoding" in fit(polish, "--x", "Długość").err
    assert json.loads(fit(polish, "--json").out)["warnings"] == []
    assert fit(polish, "--encoding", "cp1250").err == fit(POLISH.encode()).err == ""


def test_python_takes_a_frame_with_one_column_of_text(tmp_path):
    fitted = playground.fit("knn", WINES[["Id", "Remarks", "Class"]], "Class")
    assert list(fitted.predict(["a fine one", "a dull one"])) == ["white", "red"]
    with pytest.raises(PlaygroundError, match=r"pickle\.dump"):
        fitted.save(tmp_path / "m.pkl")
    assert not list(tmp_path.iterdir())
