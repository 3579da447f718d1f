"""docker-compose.yml without Docker: each service's own command, environment, user and volumes, in
the image's root file system and a network namespace of its own.

Debian's PostgreSQL and Redis stand in for their official images.
"""

import json
import os
import subprocess
from contextlib import ExitStack

import pytest
import yaml

from harness import wait_until

REFEREES = 8
# What the official image's entry point does with these variables.
POSTGRES_ENTRY = """
PATH=$PATH:/usr/lib/postgresql/15/bin; export PGDATA=/var/lib/postgresql/data
install -o postgres "$POSTGRES_PASSWORD_FILE" /tmp/password; chown postgres $PGDATA
as_postgres="setpriv --reuid=postgres --regid=postgres --clear-groups"
$as_postgres initdb -U "$POSTGRES_USER" --pwfile /tmp/password $POSTGRES_INITDB_ARGS
echo "CREATE DATABASE $POSTGRES_USER" | $as_postgres postgres --single postgres
echo 'host all all all scram-sha-256' >>$PGDATA/pg_hba.conf
exec $as_postgres "$@" -c listen_addresses='*'
"""


def ip(*words):
    subprocess.run(["ip", *map(str, words)], check=True)


class Project:
    """The containers, joined by a bridge that lies in a namespace of its own too."""

    def __init__(self, services, image, servers, folder, cleanup):
        self.services, self.image, self.servers = services, image, servers
        self.folder, self.cleanup = folder, cleanup
        self.names = [name for name in services if name != "referee"]
        self.names += [f"referee-{n}" for n in range(REFEREES)]
        switch = self.add_namespace("switch")
        ip("-n", switch, "link", "add", "bridge", "up", "type", "bridge")
        hosts = "127.0.0.1 localhost\n"
        for n, name in enumerate(self.names, 2):
            space = self.add_namespace(name)
            ip("-n", switch, "link", "add", f"v{n}", "type", "veth", "peer", "eth0", "netns", space)
            ip("-n", switch, "link", "set", f"v{n}", "master", "bridge", "up")
            ip("-n", space, "address", "add", f"10.0.0.{n}/24", "dev", "eth0")
            ip("-n", space, "link", "set", "eth0", "up")
            ip("-n", space, "link", "set", "lo", "up")
            hosts += f"10.0.0.{n} {name}\n"
        for root in (image.root, servers):
            root.write("/etc/hosts", hosts)

    def add_namespace(self, name):
        ip("netns", "add", self.namespace(name))
        self.cleanup.callback(ip, "netns", "delete", self.namespace(name))
        return self.namespace(name)

    def namespace(self, name):
        return f"scg-compose-{os.getpid()}-{name}"

    def service(self, name):
        return self.services[name.partition("-")[0]]

    def mount(self, root, text):
        volume, inside, how = text.split(":")
        root.path(inside).mkdir(exist_ok=True)
        if not (self.folder / volume).exists():  # Docker starts a volume as a copy of its place
            subprocess.run(["cp", "-a", root.path(inside), self.folder / volume], check=True)
        return self.folder / volume, inside, how

    def command(self, name, words):
        service = self.service(name)
        ours = service["image"] == "scg"
        root = self.image.root if ours else self.servers
        return ["ip", "netns", "exec", self.namespace(name)] + root.command(
            [word.replace("$$", "$") for word in words],
            env={"HOME": "/home/scg", **service.get("environment", {})},
            user=service.get("user", self.image.user if ours else "0"),
            mounts=[self.mount(root, text) for text in service["volumes"]],
            read_only=service.get("read_only", False),
        )

    def start(self, name):
        entry = ["sh", "-ec", POSTGRES_ENTRY, "-"] if name == "postgres" else []
        process = subprocess.Popen(self.command(name, entry + self.service(name)["command"]))
        self.cleanup.callback(process.wait)
        self.cleanup.callback(process.kill)
        return process

    def healthy(self, name):
        kind, *words = self.service(name)["healthcheck"]["test"]
        words = ["sh", "-c", *words] if kind == "CMD-SHELL" else words
        return subprocess.run(self.command(name, words), capture_output=True).returncode == 0

    def scg(self, arguments):
        """As docs/operating/packages.md has it."""
        script = "SCG_URL=http://localhost:7240 SCG_TOKEN=$(cat /secrets/admin.token) scg "
        command = self.command("gateway", ["sh", "-c", f"{script} {arguments} --json"])
        return json.loads(subprocess.check_output(command))


@pytest.fixture
def project(base, clone, stages, tmp_path):
    checked = ["docker-compose", "--profile", "stored-programs", "config"]
    services = yaml.safe_load(subprocess.check_output(checked, cwd=clone))["services"]
    servers = base.copy(tmp_path / "servers")
    servers.run("apt-get update -q; apt-get install -qy postgresql-15 redis-server")
    with ExitStack() as cleanup:
        yield Project(services, stages["image"], servers, tmp_path, cleanup)


def test_the_services_start_and_play_with_eight_referees(project):
    assert project.image.user != "0"
    assert project.start("secrets").wait() == 0
    lasting = [name for name in reversed(project.names) if name != "secrets"]
    for name in lasting:
        project.start(name)
    for name in lasting:
        wait_until(lambda: project.healthy(name), f"{name} is healthy")

    project.scg("lab push min-basis --with-avatars")
    ended = project.scg("tournament start min-basis --format round-robin --cycles 20 --wait")
    assert ended["state"] == "finished" and ended["games"] > 0
    kinds = [service["kind"] for service in project.scg("status")["services"]]
    assert kinds.count("referee") == REFEREES
    assert project.scg("audit")["ok"]
