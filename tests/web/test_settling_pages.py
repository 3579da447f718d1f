"""Settling, asking and challenging, in the browser."""

import re

from duel_lab import DuelLab, crowd_of
from tables import rows


def sides(page):
    return [side.text.splitlines()[1] for side in page.all(".settling-side")]


def test_a_person_overturns_a_wrongly_settled_claim(deployment, browse, tmp_path):
    lab = DuelLab(deployment, tmp_path, crowd_of("mistaken", 3))
    lab.play("--format settle --param n=1")
    page = browse(deployment.user("doubter"), f"/labs/{lab.name}/claims/{lab.id_of(1)}")
    page.see("settled false among 3 scholars", "Do you think that it is true?")
    assert sides(page)[0] == "0 of 3 standing"
    page.audit("settled-wrongly")

    page.click("Challenge in person")
    for game in range(3 * 2):  # defenders, and their lives
        if game == 3:
            page.named("a", "Play your next game")
            page.audit("challenge-between")
        if game > 0:
            page.click("Play your next game")
        page.see("You keep this side")
        page.fill("a", 7)
        page.click("Play")
        picked = page.wait(lambda: re.search(r"picked b = (\d+)", page.text), "b is picked")
        page.fill("c", (int(picked[1]) + 1) % 1000000)
        page.click("Play")
    page.see("The challenge is over", "Overturned by doubter")
    page.click("See the claim")
    page.see("settled true among 4 scholars", "Do you think that it is false?")
    assert lab.standing(1) == ("believed-true", "settled")
    assert sides(page) == ["1 of 1 standing", "0 of 3 standing"]
    newest, first = rows(page, "Settlings and challenges")
    assert newest[0].endswith("by doubter in force") and first[1].startswith("settled false")
    page.audit("overturned")
