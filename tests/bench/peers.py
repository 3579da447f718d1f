"""Runs the programs that scg is compared with. `make bench` installs them in peer/."""

import json
import subprocess
from pathlib import Path
from typing import Any

from harness import Deployment
from report import note

FOLDER = Path(__file__).parent / "peer"
TABLES = 32


def run_script(script: str, *arguments: object) -> Any:
    command = ["node", str(FOLDER / script), *map(str, arguments)]
    return json.loads(subprocess.check_output(command, timeout=600))


def boardgame(tables: int, database: Deployment | None = None) -> Any:
    """Plays at so many tables at once: in memory, or on that deployment's PostgreSQL."""
    if database is None:
        figures = run_script("play.js", tables)
    else:
        database.sql('DROP TABLE IF EXISTS "Games"')
        figures = run_script("play.js", tables, json.dumps(database.connect().get_dsn_parameters()))
    where = "in memory" if database is None else "on PostgreSQL"
    note(f"boardgame.io {where}, {tables} at once: {figures['games_per_second']:,.0f} games/s")
    return figures
