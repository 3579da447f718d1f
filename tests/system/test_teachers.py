"""Follows docs/teaching/teachers.md, running the commands and saving the files that it shows."""

import csv
import re
import subprocess
from datetime import datetime, timedelta, timezone

from harness import CATALOGUE, ROOT, write_files

PAGE = ROOT / "docs/teaching/teachers.md"
BLOCKS = re.findall(r"```(\w+) ?(\S*)\n(.*?)```", PAGE.read_text(), re.S)
PRIME = CATALOGUE / "prime"


def shell(caller, folder, script, **variables):
    env = {**caller.env, **variables}
    command = ["sh", "-ec", script]
    done = subprocess.run(
        command, cwd=folder, env=env, input="a long password\n", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_from_a_roster_to_grades(deployment, tmp_path):
    push, invite, pose, collect = [text for _, who, text in BLOCKS if who == "teacher"]
    named = {label or kind: text for kind, label, text in BLOCKS}
    expert, novice = ((PRIME / f"avatars/{name}.lua").read_text() for name in ("expert", "novice"))
    lab = {
        "lab.scg": (PRIME / "lab.scg").read_text(),
        "lab.conf": named["ini"],
        "avatars/novice.lua": novice,
        "avatars/private/teacher.lua": expert,
    }
    write_files(tmp_path / "homework", lab)
    write_files(tmp_path, {name: named[name] for name in ("class.csv", "claims.csv")})
    teacher = deployment.user("lecturer", "owner")
    shell(teacher, tmp_path, push + invite)

    codes = {row["user"]: row["invitation"] for row in rows_of(tmp_path / "invitations.csv")}
    students = {}
    for name, source in {"s01": expert, "s02": novice, "s03": novice}.items():
        student = students[name] = deployment.caller(name)
        del student.env["SCG_URL"], student.env["SCG_TOKEN"]
        folder = write_files(tmp_path / name, {"mine.lua": source})
        student.env["XDG_CONFIG_HOME"] = str(folder)
        shell(student, folder, named["student"], URL=deployment.url, CODE=codes[name], NAME=name)

    tomorrow = datetime.now(timezone.utc) + timedelta(days=1)
    started = shell(teacher, tmp_path, pose, DEADLINE=tomorrow.isoformat())
    tournament = re.search(r"Tournament (\d+) in homework: scheduled", started)[1]
    assert students["s02"].json("tournament", "show", tournament)["seed"] is None
    students["s02"].run("tournament", "withdraw", tournament, "s01", code=1)
    students["s02"].run("tournament", "cancel", tournament, code=1)
    member = deployment.user("auditor")
    teacher.run("lab", "admit", "homework", "auditor")
    assert member.http("GET", "/labs/homework/posed")[1]["claims"] == []
    assert len(teacher.http("GET", "/labs/homework/posed")[1]["claims"]) == 5

    deployment.sql("UPDATE tournament SET deadline = now(), starts_at = now()")
    shell(teacher, tmp_path, collect, ID=tournament)
    passed = {row["user"]: row["passed"] for row in rows_of(tmp_path / "grades.csv")}
    assert [passed[name] for name in ("s01", "s02", "s03", "s04")] == ["5", "2", "2", "0"]

    feedback = shell(students["s02"], tmp_path, named["feedback"], ID=tournament)
    assert "121" in feedback and "341" in feedback and "s03" not in feedback
