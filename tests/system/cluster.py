"""A deployment on several machines, with CURVE, and servers that want TLS and passwords."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Iterator

from harness import Deployment, make_certificate, wait_until, write_files
from network import Machine, Network

POSTGRES = Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip())
SERVICES = "gateway,matcher,strength,belief,metalab,runner"


def family(pid: int) -> list[int]:
    """A process and all that descend from it."""
    children: list[str] = []
    # The process, or one of its threads, may end at any step.
    with suppress(FileNotFoundError, ProcessLookupError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with suppress(FileNotFoundError, ProcessLookupError):
                children += Path(f"/proc/{pid}/task/{thread}/children").read_text().split()
    return [pid, *(each for child in children for each in family(int(child)))]


def send(pids: list[int], number: int) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


class Server:
    """PostgreSQL or Redis, which nobody but the test starts again."""

    def __init__(self, machine: Machine, folder: Path, *command: object) -> None:
        self.machine, self.folder, self.command = machine, folder, list(map(str, command))
        self.start()

    def start(self) -> None:
        with self.machine.entered(), open(self.folder / "servers.log", "a") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, user="postgres", stdout=log, stderr=log
            )

    def keep_running(self) -> None:
        if self.process.poll() is not None:
            self.start()

    def kill(self) -> None:
        send([self.process.pid], signal.SIGSTOP)
        send(family(self.process.pid), signal.SIGKILL)
        self.process.wait()


class Cluster:
    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        self.folder, self.cleanup = folder, cleanup
        self.network = Network()
        cleanup.enter_context(self.network.hub.entered())
        self.store = self.network.add()
        self.hosts: dict[Deployment, Machine] = {}
        self.password = secrets.token_hex(16)
        write_files(folder, {"password": self.password, "admin.token": secrets.token_hex(32)})
        self._start_servers()

    def _start_servers(self) -> None:
        make_certificate(self.folder, self.store.address)
        os.chmod(self.folder / "tls.key", 0o600)
        for name in ".", "tls.key", "password":
            shutil.chown(self.folder / name, "postgres")
        initdb = [str(POSTGRES / "initdb"), "-D", "db", "-U", "scg", "--pwfile=password"]
        initdb += ["--no-sync", "-E", "UTF8", "--locale=C"]
        subprocess.run(initdb, cwd=self.folder, user="postgres", check=True, capture_output=True)
        write_files(self.folder, {"db/pg_hba.conf": "hostssl all scg 10.77.0.0/24 scram-sha-256"})
        postgres = [POSTGRES / "postgres", "-D", "db", "-h", self.store.address, "-k", "", "-l"]
        tls = ["--ssl_cert_file=../tls.crt", "--ssl_key_file=../tls.key"]
        self.postgres = Server(self.store, self.folder, *postgres, *tls)
        self.cleanup.callback(self.postgres.kill)
        redis = ["redis-server", "--bind", self.store.address, "--requirepass", self.password]
        self.redis = Server(self.store, self.folder, *redis, "--save", "")
        self.cleanup.callback(self.redis.kill)

    def empty_redis(self) -> None:
        command = ["redis-cli", "-h", self.store.address, "FLUSHALL"]
        env = {**os.environ, "REDISCLI_AUTH": self.password}
        wait_until(
            lambda: b"OK" in subprocess.run(command, env=env, capture_output=True).stdout,
            "Redis is emptied",
        )

    def _start_host(self, machine: Machine, settings: str, *options: object) -> Deployment:
        host = Deployment(self.folder / f"host-{len(self.hosts)}")
        write_files(host.data, {"scg.conf": settings})
        self.hosts[host] = machine
        self.cleanup.callback(host.down)
        with machine.entered():
            host.up(*options)
        return host

    def add_services(self, more_settings: str = "") -> Deployment:
        machine = self.network.add()
        tls = f"sslmode=verify-full&sslrootcert={self.folder}/tls.crt"
        settings = f"""
            [database]
            url = postgresql://scg@{self.store.address}/postgres?{tls}
            password_file = {self.folder}/password
            [redis]
            url = redis://{self.store.address}
            password_file = {self.folder}/password
            [http]
            host = {machine.address}
            admin_token_file = {self.folder}/admin.token
            [bus]
            address = tcp://0.0.0.0:7241
            lease_ms = 2000
            {more_settings}"""
        host = self._start_host(machine, settings, "--only", SERVICES)
        host.bus = f"tcp://{machine.address}:7241"
        return host

    def add_referee(self, name: str, matcher: Deployment) -> Deployment:
        """A machine that has only an address and a key."""
        key = matcher.json("worker", "add", name, cwd=self.folder)["key_file"]
        settings = f"[bus]\njoin = {matcher.bus}\nworker_key_file = {self.folder / key}\n"
        return self._start_host(self.network.add(), settings, "--only", "referee", "--referees", 1)


@contextmanager
def cluster() -> Iterator[Cluster]:
    """Inside it, this thread is on the cluster's network and on no other."""
    with tempfile.TemporaryDirectory(prefix="scg-cluster-") as folder, ExitStack() as cleanup:
        made = Cluster(Path(folder), cleanup)
        try:
            yield made
        except BaseException:
            for log in [*made.folder.glob("*.log"), *made.folder.glob("*/scg.log")]:
                print(f"--- {log}\n{log.read_text(errors='replace')[-4000:]}")
            raise
