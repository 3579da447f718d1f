from harness import Deployment


def held_true(deployment):
    claims = deployment.json("beliefs", "min-basis")["claims"]
    return sorted(c["claim"]["params"]["n"] for c in claims if c["status"].endswith("-true"))


def test_the_demo_works_twice_and_on_a_users_graph(tmp_path):
    deployment = Deployment(tmp_path / "data")
    graph = tmp_path / "my graph.txt"
    try:
        for _ in range(2):
            shown = deployment.run("demo").stdout
            for part in ("expert", "$ scg game", "consistent", "What to try next"):
                assert part in shown
            for part in ("settled true among 3", "standing: expert", "expert put out", "upheld"):
                assert part in shown
            for lab in ("min-basis", "dag-sources"):
                rows = deployment.json("beliefs", lab)["claims"]
                assert {row["grounds"] for row in rows} - {"proof"} == {"settled"}
            assert "/signin#link=" in shown.splitlines()[-1]
            # The spring, the river, the east well's loop and the mill's.
            assert held_true(deployment) == [4]
        graph.write_text("a b\nb a\nc d\n")
        deployment.run("demo", "--graph", graph)
        assert held_true(deployment) == [2, 4]
        deployment.up()
        [(lifted,)] = deployment.sql("SELECT min(id) FROM game WHERE lifted_from IS NOT NULL")
        assert "so this proves the claim" in deployment.run("game", lifted).stdout
        assert "no-such.csv" in deployment.run("demo", "--graph", "no-such.csv", code=1).stderr
    finally:
        deployment.down()
