"""`scg rank`, on results files as people save them."""

import pytest

CLEAN = "winner,loser,payoff\nAda Lee,José,1.5\nJosé,Ada Lee,0.25\nJosé,Zoë,2\n"


@pytest.fixture
def results(tmp_path):
    def write(text):
        (tmp_path / "results.csv").write_bytes(text.encode())
        return tmp_path / "results.csv"

    return write


def column(board, key):
    return {row["name"]: row[key] for row in board["scholars"]}


def test_each_method(scg, results):
    path = results("winner,loser\n" + "a,b\n" * 9 + "b,a\n")
    # With b = 1 - a, the recurrence becomes 8a² - 19a + 9.5 = 0.
    a = (19 - 57**0.5) / 16
    assert column(scg.json("rank", path), "strength") == pytest.approx({"a": a, "b": 1 - a}, 1e-9)
    printed = scg.json("rank", path, "--method", "printed")
    assert column(printed, "strength") == column(printed, "rank") == {"a": 1, "b": 1}
    faults = scg.json("rank", path, "--method", "faults")
    assert (column(faults, "faults"), column(faults, "rank")) == (
        {"a": 1, "b": 9},
        {"a": 1, "b": 2},
    )
    assert "no method" in scg.run("rank", path, "--method", "elo", code=2).stderr


def test_the_table_marks_what_cannot_be_compared(scg, results):
    table = scg.run("rank", results("winner,loser\na,b\nc,d\n")).stdout
    assert "█" in table and "provisional" in table and "not comparable" in table


def test_a_spreadsheet_gives_the_same(scg, results):
    saved = (
        "\ufeffSpring term\r\n\r\nLoser;Payoff;Winner\r\n"
        "Jose\u0301;1,5;Ada\u00a0Lee\r\nAda Lee;0,25;José\r\n;;\r\nZoë;2;José\r\n"
    )
    assert scg.json("rank", results(saved)) == scg.json("rank", results(CLEAN))


@pytest.mark.parametrize(
    "row, cause",
    [
        ("a,a,1", "both the winner and the loser"),
        ("a,,1", "loser is missing"),
        ("a,b,-1", "not a number from 0"),
        ("a,b,nan", "not a number from 0"),
        ('a,b,"1,200"', "decimals or thousands"),
        ('a,b,"1,5"', "earlier ones"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(scg, results, row, cause):
    message = scg.run("rank", results(f"{CLEAN}{row}\n"), code=1).stderr
    assert "line 5" in message and cause in message


def test_names_that_differ_only_in_case_are_refused(scg, results):
    refused = scg.run("rank", results("winner,loser\nAda,Bo\nADA,Cy\n"), code=1).stderr
    assert '"Ada"' in refused and '"ADA"' in refused and "may be one scholar" in refused
