"""The .deb and `make install`, each in a fresh Debian 12 with no checkout left."""

import shutil

DEMO = "scg up --port 0; scg demo; scg audit; scg down"


def demo_as_a_user(root):
    root.run("useradd --uid 1000 --create-home teacher")
    shown = root.run(DEMO, user="1000", env={"HOME": "/home/teacher"}, folder="/home/teacher")
    assert "expert" in shown and "consistent" in shown


def test_the_deb_runs_the_demo_and_has_sound_units(base, deb, tmp_path):
    root = base.copy(tmp_path / "root")
    shutil.copy(deb, root.path("/scg.deb"))
    root.run("apt-get update -q; apt-get install -qy --no-install-recommends /scg.deb; id scg")
    demo_as_a_user(root)

    root.run("apt-get install -qy --no-install-recommends systemd man-db")
    units = "scg.service scg-referee.service scg@matcher.service"
    assert root.run(f"systemd-analyze verify {units} 2>&1") == ""
    root.run("apt-get purge -qy scg; ! command -v scg")


def test_make_install_from_a_clone_runs_the_demo(base, clone, tmp_path):
    root = base.copy(tmp_path / "root")
    shutil.copytree(clone / ".git", root.path("/scg.git"))
    root.run("apt-get update -q; apt-get install -qy --no-install-recommends git make")
    root.run("git clone -q file:///scg.git /src; make -C /src install; rm -r /src /scg.git")
    demo_as_a_user(root)
