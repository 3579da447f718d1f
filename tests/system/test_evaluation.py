"""The code of `make evaluate`, at a size too small for its figures to mean anything."""

import re
from xml.etree import ElementTree

import algorithms
from evaluate import evaluate
from harness import ROOT, write_files
from page import Page
from study import Study

WRITTEN = ROOT / "docs/internals/evaluation.md"
BLOCK = re.compile(r"(<!-- ([a-z-]+) -->\n)(.*?)(<!-- /\2 -->)", re.DOTALL)
PENTAGON = {
    "maxcut/C5.txt": "5 5\n1 2 1\n2 3 1\n3 4 1\n4 5 1\n5 1 1\n",
    "maxcut/expected.tsv": "file\tnodes\tedges\tbest_known\tcredit\nC5.txt\t5\t5\t4\tours\n",
}


def test_it_fills_every_table_and_plot_and_keeps_the_prose(tmp_path):
    prose = BLOCK.sub(r"\1\4", WRITTEN.read_text())
    path = write_files(tmp_path, {"evaluation.md": prose, **PENTAGON}) / "evaluation.md"
    evaluate(Page(path), Study(tmp_path, tmp_path, runs=2, encounters=2, seeds=2, ladders=[(2, 3)]))

    text = path.read_text()
    assert BLOCK.sub(r"\1\4", text) == prose
    tables = {name: content for _, name, content, _ in BLOCK.findall(text)}
    assert [name for name, content in tables.items() if "| --- |" not in content] == []
    assert "| 2 | 3 | 7 | 7 | yes | yes |" in tables["highest-safe-rung"]
    assert "| C5 | 5 | 5 | 4 | 4 | 4.0 ± 0.0 | 100.00% |" in tables["max-cut"]
    plots = [ElementTree.parse(tmp_path / name) for name in re.findall(r"\((\S+\.svg)\)", text)]
    assert [plot.getroot().tag for plot in plots] == ["{http://www.w3.org/2000/svg}svg"] * 2


def test_without_public_graphs_their_table_stays(tmp_path, capsys):
    page = Page(WRITTEN)
    algorithms.max_cut(page, Study(tmp_path, public_data=tmp_path))
    assert page.text == WRITTEN.read_text()
    assert "SCG_TEST_DATA" in capsys.readouterr().err


def test_a_finding_that_the_figures_contradict_is_reported(tmp_path):
    page = Page(write_files(tmp_path, {"page.md": "Swiss wins.\nLuck\nhelps."}) / "page.md")
    page.says("Swiss wins", True)
    page.says("Luck helps", False)
    assert page.outdated == ["Luck helps"]
