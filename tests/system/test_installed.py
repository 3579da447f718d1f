"""What an installation has besides the programs. tests/packaging tries whole packages."""

import re
import subprocess

import pytest

from harness import ROOT, Deployment


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    subprocess.run(["cmake", "--install", ROOT / "build", "--prefix", folder], check=True)
    return folder


def test_the_manual_page_has_every_command_and_no_warning(scg, prefix):
    page = prefix / "share" / "man" / "man1" / "scg.1"
    shown = subprocess.run(["groff", "-ww", "-man", "-Tutf8", "-P-cbou", page], capture_output=True)
    assert shown.stderr == b""
    commands = re.findall(r"^  (\w+(?: [\w-]+)?)  ", scg.run("--help").stdout, re.M)
    assert len(commands) == len(list((ROOT / "services" / "cli" / "commands").rglob("*.c")))
    assert re.findall(r"^   scg ([a-z -]+)$", shown.stdout.decode(), re.M) == commands


@pytest.mark.parametrize(
    "line, offered",
    [
        ("scg tourn", ["tournament"]),
        ("scg lab pu", ["published", "pull", "push"]),
        ("scg lab push x --wi", ["--with-avatars"]),
        ("scg up --ref", ["--referees"]),
        ("scg solve fi", []),
    ],
)
def test_completion(scg, prefix, line, offered):
    script = f"""source {prefix}/share/bash-completion/completions/scg
        COMP_WORDS=({line}); COMP_CWORD={line.count(" ")}; _scg; echo "${{COMPREPLY[@]}}" """
    assert (
        subprocess.check_output(["bash", "-c", script], env=scg.env, text=True).split() == offered
    )


def test_an_installed_scg_needs_no_checkout(prefix, tmp_path):
    deployment = Deployment(tmp_path / "data")
    installed = {"executable": prefix / "bin" / "scg"}
    assert not [path for path in prefix.rglob("*") if path.is_symlink()]
    try:
        deployment.run("up", "--port", 0, **installed)
        deployment.run("lab", "push", "prime", "--with-avatars", **installed)
        ended = deployment.json("tournament", "start", "prime", "--wait", **installed)
        assert ended["state"] == "finished" and ended["games"] > 0
    finally:
        deployment.down()


def test_the_compose_file_is_valid():
    services = subprocess.check_output(["docker-compose", "config", "--services"], cwd=ROOT)
    assert {b"gateway", b"matcher", b"referee", b"postgres", b"redis"} <= set(services.split())
