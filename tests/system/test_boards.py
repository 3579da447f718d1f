"""What a board needs of the API: formulas, domains, practice, stories and a person's inbox."""

import pytest

from harness import wait_until

SECRET = "claim Guess = (secret forall x in int[100, 199]) (exists y in int[100, 199]) x = y"
HIDER = (
    """return {position = function() return "falsifier" end, value = function() return 173 end}"""
)
RING = {"nodes": 3000, "edges": [[v, v + 1] for v in range(2999)]}


def ok(caller, *request):
    status, answer = caller.http(*request)
    assert status == 200, answer
    return answer


@pytest.fixture(scope="module")
def ada(deployment):
    user = deployment.user("ada")
    for lab in ("min-basis", "gale-shapley"):
        deployment.run("lab", "push", lab, "--with-avatars")
        ok(user, "POST", f"/labs/{lab}/join", {})
    return user


def answer(user, practice, value):
    answers = [{"id": practice["prompts"][0]["id"], "answer": value}]
    body = {"step": practice["step"], "answers": answers}
    return ok(user, "POST", f"/practice/{practice['id']}/answers", body)


def terms(term):
    if term:
        yield term
        for part in term.get("parts", []):
            yield from terms(part)


def test_formulas_have_every_point_that_the_families_list(deployment, ada):
    deployment.run("lab", "push", "basis-of-components")
    visitor = deployment.caller("visitor")
    for lab in ("min-basis", "gale-shapley", "basis-of-components"):
        declarations = ok(visitor, "GET", f"/labs/{lab}/formulas")["declarations"]
        points = {point["name"] for d in declarations for point in d["points"]}
        points |= {term.get("point") for d in declarations for term in terms(d["body"])}
        for family in ok(visitor, "GET", f"/labs/{lab}")["families"]:
            assert {point["name"] for point in family["points"]} <= points
    assert declarations[1]["points"][0]["domain"] == {
        "type": "set",
        "of": {"type": "int", "nodes_of": "g"},
    }


def test_a_practice_explains_refuses_repeats_and_counts_for_nothing(deployment, ada):
    params = {"g": {"nodes": 3, "edges": [[0, 1]]}, "n": 1}
    start = {"against": "expert", "family": "BasisSize", "params": params}
    practice = answer(ada, ok(ada, "POST", "/labs/min-basis/practice", start), "verifier")
    node = {"type": "int", "nodes_of": "g", "low": 0, "high": 2, "members": [0, 1, 2]}
    assert practice["prompts"][0]["domain"] == {"type": "set", "size": 1, "of": node}

    refused = answer(ada, practice, [7])
    assert "s must be in set<nodes(g)>" in refused["prompts"][0]["refusal"]
    assert answer(ada, practice, [0]) == refused == ok(ada, "GET", f"/practice/{refused['id']}")

    over = answer(ada, refused, [0])
    assert [game["winner"] for game in over["games"]] == ["second"] and not over["prompts"]
    decided = ok(ada, "GET", f"/practice/{over['id']}/stories/1")["decided"]
    assert decided["bindings"] == {**params, "s": [0]} and decided["truth"] is False
    body = ok(ada, "GET", "/labs/min-basis/formulas")["declarations"][0]["body"]
    assert [t["name"] for t in terms(body) if t.get("leaf") == decided["leaf"]] == ["reaches_all"]
    assert deployment.export("min-basis") == []
    assert deployment.user("eve").http("GET", f"/practice/{over['id']}")[0] == 404


@pytest.mark.parametrize(
    "body, complaint",
    [
        ({"params": {"n": -1}}, "parameter n must be in nat"),
        ({"params": {"g": {"$value": "0" * 64}}}, "nothing is stored"),
        ({"against": "nobody"}, 'no house avatar "nobody"'),
        ({"cut": 11}, "up to 10 claims"),
    ],
)
def test_a_practice_that_cannot_start_says_why(ada, body, complaint):
    assert complaint in ada.http("POST", "/labs/min-basis/practice", body)[1]["detail"]


def test_a_practice_keeps_a_secret_until_the_end(deployment, ada):
    files = {"lab.scg": SECRET, "avatars/hider.lua": HIDER}
    ok(deployment, "PUT", "/labs/guess", {"files": files, "with_avatars": True})
    ok(ada, "POST", "/labs/guess/join", {})
    practice = ok(ada, "POST", "/labs/guess/practice", {"against": "hider", "seed": 1})
    practice = answer(ada, practice, "verifier")
    assert ": 173" not in str(practice) and practice["prompts"][0]["history"][0]["secret"]
    assert ada.http("GET", f"/practice/{practice['id']}/stories/1")[0] == 404
    answer(ada, practice, 100)
    story = ok(ada, "GET", f"/practice/{practice['id']}/stories/1")
    assert story["decided"]["sides"] == [173, 100]


def test_a_large_value_is_summarised_for_its_player_alone(deployment, ada):
    practice = ok(ada, "POST", "/labs/min-basis/practice", {"params": {"g": RING, "n": 1}})
    route = f"/values/{practice['prompts'][0]['params']['g']['$value']}/summary"
    fields = ok(ada, "GET", route)["fields"]
    assert (fields["nodes"]["value"], fields["edges"]["count"]) == (3000, 2999)
    assert fields["edges"]["first"] == RING["edges"][:12]
    assert deployment.user("mallory").http("GET", route)[0] == 404


def test_a_story_has_what_the_labs_lua_computed(deployment, ada):
    start = ("tournament", "start", "gale-shapley", "--param", "n=3", "--encounters", 2, "--wait")
    deployment.run(*start)
    games = [game for game in deployment.export("gale-shapley") if game["ended"] == "leaf"]
    assert games
    for game in games:
        story = ok(deployment.caller("visitor"), "GET", f"/games/{game['id']}/story")
        assert [step["point"] for step in story["steps"]] == [m["point"] for m in game["moves"]]
        quality, claimed = story["decided"]["sides"]
        assert (quality >= claimed) == (game["winner"] == game["verifier"])


def test_the_inbox_starts_no_clock_and_shows_no_game_before_its_time(deployment):
    ok(deployment, "PUT", "/labs/four", {"files": {"lab.scg": "claim Four(n in nat) = n = 4"}})
    people = [deployment.user(name) for name in ("one", "two", "three", "four")]
    for person in people:
        ok(person, "POST", "/labs/four/join", {"play": True})
    plan = {"format": "knockout", "entrants": "people", "encounters": 1, "params": {"n": 4}}
    ok(deployment, "POST", "/labs/four/tournaments", plan)

    def waiting(person):
        return [match for match in ok(person, "GET", "/inbox")["matches"] if match["prompts"]]

    matches = [wait_until(lambda: waiting(person), "a prompt opens")[0] for person in people]
    pair = [(p, m) for p, m in zip(people, matches) if m["id"] == matches[0]["id"]]
    stranger = next(p for p, m in zip(people, matches) if m["id"] != matches[0]["id"])
    for (person, match), side in zip(pair, ("verifier", "falsifier")):
        (listed,) = match["prompts"]
        assert ok(stranger, "GET", f"/prompts/{listed['id']}")["prompt"] is None
        assert not waiting(person)[0]["prompts"][0]["collected"]
        assert ok(person, "GET", f"/prompts/{listed['id']}")["prompt"]["params"] == {"n": 4}
        assert waiting(person)[0]["prompts"][0]["collected"]
        ok(person, "POST", "/answers", {"answers": [{"id": listed["id"], "answer": side}]})

    route = f"/matches/{matches[0]['id']}"
    wait_until(lambda: ok(people[0], "GET", route)["state"] == "finished", "the match ends")
    assert ok(people[0], "GET", route)["games"] is None
    assert stranger.http("GET", route)[0] == 404
    (game,) = deployment.export("four")
    for part in ("story", "labels", "like"):
        assert people[0].http("GET", f"/games/{game['id']}/{part}")[0] == 404
    ok(deployment, "POST", f"/tournaments/{game['tournament']}/cancel", {})
    assert ok(people[0], "GET", route)["games"] == [game["id"]]
    assert ok(people[0], "GET", f"/games/{game['id']}/story")["decided"]["proof"]
