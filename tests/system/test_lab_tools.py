"""lab new, lab check, solve, eval and --param, as a lab's author uses them."""

import csv

import pytest

from harness import PUBLIC_DATA, write_files

EVEN = "claim Even(n in nat) = (exists k in int[0, n]) 2 * k = n\n"
REACH = (
    "claim Reach(g in digraph, s in set<nodes(g)>) = (exists v in nodes(g)) v in reachable(g, s)"
)


@pytest.fixture
def lab(tmp_path):
    def write(text, name="lab", **others):
        files = {key.replace("_", "."): value for key, value in others.items()}
        return write_files(tmp_path / name, {"lab.scg": text, **files})

    return write


def places(problems):
    return [(problem["file"], problem["line"]) for problem in problems]


def test_a_new_lab_checks_solves_and_is_not_overwritten(scg, tmp_path):
    folder = tmp_path / "my-lab"
    scg.run("lab", "new", folder)
    report = scg.json("lab", "check", folder)
    assert (report["ok"], report["problems"], report["warnings"]) == (True, [], [])
    assert scg.json("solve", folder, "--param", "stones=100")["truth"] is False
    line = scg.json("solve", folder, "--param", "stones=10")["line"]
    assert line[0] == {"point": "Wins.take", "by": "verifier", "value": 2}

    (folder / "README.md").unlink()
    (folder / "lab.scg").write_text(EVEN)
    assert "already there" in scg.run("lab", "new", folder, code=1).stderr
    assert (folder / "lab.scg").read_text() == EVEN
    assert not (folder / "README.md").exists()


def test_check_gives_all_errors_at_once(scg, lab):
    folder = lab("claim A(count in nat) = cuont > 1\n\nclaim B(g in graph) = sise(nodes(g)) > 1\n")
    report = scg.json("lab", "check", folder, code=1)
    assert not report["ok"]
    assert places(report["problems"]) == [("lab.scg", 1), ("lab.scg", 3)]
    assert f"{folder}/lab.scg:3:23" in scg.run("lab", "check", folder, code=1).stderr


def test_check_finds_errors_in_lua(scg, lab):
    text = "extern f(n in nat) in bool\nclaim A(n in nat) = f(n)\n"
    (problem,) = scg.json("lab", "check", lab(text, model_lua="return {}"), code=1)["problems"]
    assert problem["file"] == "model.lua"

    folder = lab(text, model_lua="return { f = function(n)\n  return n < 3 or n.x.y end }")
    write_files(folder, {"avatars/private/broken.lua": "\n\nreturn {"})
    problems = scg.json("lab", "check", folder, code=1)["problems"]
    assert places(problems) == [("model.lua", 2), ("avatars/private/broken.lua", 3)]


@pytest.mark.parametrize(
    "body, words",
    [
        ("(exists x in nat) x >= 0", "verifier who plays at random"),
        ("(exists x in nat where x * x = 10 ^ 12 + n) x > 5", "hard to find"),
    ],
)
def test_check_warns_of_an_unbalanced_lab(scg, lab, body, words):
    report = scg.json("lab", "check", lab(f"claim A(n in nat) = {body}"))
    assert report["ok"]
    assert words in report["warnings"][0]["message"]


def test_check_tries_the_examples(scg, lab):
    examples = [
        '\ufeff{"params": {"n": 4}, "truth": true}',
        "",
        '{"family": "Even", "params": {"n": 5}, "truth": true}',
        '{"params": {"m": 5}, "truth": true}',
        '{"params": {"n": 5}, "true": true}',
        "[",
    ]
    folder = lab(EVEN, examples_jsonl="\r\n".join(examples))
    problems = scg.json("lab", "check", folder, code=1)["problems"]
    assert places(problems) == [("examples.jsonl", line) for line in (3, 4, 5, 6)]
    assert "Even(n = 5) is true, but the falsifier" in problems[0]["message"]


@pytest.mark.parametrize(
    "relation, ok",
    [
        ("BasisSize(scc_graph(g), n) implies BasisSize(g, n)", True),
        ("BasisSize(g, n) implies BasisSize(scc_graph(g), n)", False),
        ("BasisSize(g, n) iff BasisSize(scc_graph(g), n)", False),
    ],
)
def test_check_finds_a_counterexample_to_a_false_reduction(scg, lab, relation, ok):
    folder = lab(f'import "min-basis"\nreduce R(g in digraph, n in nat) = {relation}')
    problems = scg.json("lab", "check", folder, code=0 if ok else 1)["problems"]
    assert ["has a counterexample" in p["message"] for p in problems] == ([] if ok else [True])


def test_imports_are_found_beside_a_lab_and_cycles_refused(scg, lab):
    lab(EVEN, "even")
    odd = lab('import "even"\nclaim Odd(n in nat) = not Even(n)', "odd")
    assert scg.json("solve", odd / "lab.scg", "--param", "n=7")["truth"] is True
    lab('import "odd"\n' + EVEN, "even")
    assert "odd imports even imports odd" in scg.run("solve", odd, code=1).stderr


def test_a_misspelt_lab_gets_a_suggestion(scg):
    assert 'did you mean "min-basis"' in scg.run("solve", "min-bassis", code=1).stderr


def test_solve_says_why_it_cannot_tell(scg, lab):
    for body, options, words in [
        ("(secret forall x in bool) (exists y in bool) x = y", [], "indeterminate"),
        ("(forall x in nat) x + 1 > x", [], "infinite"),
        ("(forall x in int[0, 1000]) x + 1 > x", ["--budget", 100], "raise --budget"),
    ]:
        answer = scg.json("solve", lab(body), *options)
        assert answer["truth"] is None and words in answer["reason"]


def test_nodes_go_by_name(scg, lab, tmp_path):
    graph = tmp_path / "a:b.csv"
    graph.write_text("note,to,from\nx,oslo,rome\ny,bern,oslo\n")
    given = [lab(REACH), "--param", f"g=@{graph}:from,to"]
    done = scg.run("solve", *given, "--param", 's=["oslo"]')
    assert "3 nodes" in done.stderr
    assert 'Reach(g = a:b.csv, s = {"oslo"}) is true' in done.stdout
    assert 'v = "bern"' in done.stdout
    assert scg.json("eval", *given, "size(reachable(g, s))", "-p", 's=["rome"]') == {"value": 3}
    assert 'did you mean "oslo"' in scg.run("solve", *given, "-p", 's=["olso"]', code=1).stderr


@pytest.mark.parametrize(
    "options, code, words",
    [
        (["n"], 2, "NAME=VALUE"),
        (["n=1", "n=2"], 2, "twice"),
        (["n=1..5"], 2, "only a tournament"),
        (["n=@."], 2, "only a tournament"),
        (["n=@missing.json"], 1, "missing.json"),
        (["n=-1"], 1, "-1"),
        (["n=four"], 1, "parameter n: bad JSON"),
    ],
)
def test_a_bad_parameter_is_explained(scg, lab, options, code, words):
    given = [word for option in options for word in ("--param", option)]
    assert words in scg.run("solve", lab(EVEN), *given, code=code).stderr


def test_a_file_past_the_limit_is_refused_until_that_is_raised(scg, lab, tmp_path):
    (tmp_path / "n.json").write_text("4" + " " * 1_500_000)
    command = ["eval", lab(EVEN), "n", "--param", f"n=@{tmp_path}/n.json"]
    refusal = scg.run(*command, code=1, env={**scg.env, "SCG_MAX_FILE_MB": "1"})
    assert "SCG_MAX_FILE_MB" in refusal.stderr
    assert scg.json(*command, env={**scg.env, "SCG_MAX_FILE_MB": "2"}) == {"value": 4}


def known_answers(folder):
    table = PUBLIC_DATA / folder / "expected.tsv"
    if not table.exists():
        pytest.skip("no public data")
    return list(csv.DictReader(table.read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize(
    "folder, column, command",
    [("qbf", "truth", ["qbf"]), ("cnf", "satisfiable", ["max-sat", "--family", "Satisfiable"])],
)
def test_solve_agrees_with_public_formulas(scg, folder, column, command):
    for row in known_answers(folder):
        small = int(row["variables"]) <= 20
        budget = [] if small else ["--budget", 50000]
        answer = scg.json("solve", *command, "-p", f"f=@{PUBLIC_DATA/folder/row['file']}", *budget)
        assert answer["truth"] is (row[column] == "true") or (not small and answer["truth"] is None)
