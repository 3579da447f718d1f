"""Follows the Dockerfile's steps without Docker, with a clean root in place of each base image."""

import shlex
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from clean_root import CleanRoot


@dataclass
class Stage:
    root: CleanRoot
    user: str = "0"
    folder: str = "/"
    arguments: dict[str, str] = field(default_factory=dict)


def instructions(dockerfile: Path) -> list[tuple[str, str]]:
    lines = dockerfile.read_text().replace("\\\n", "").splitlines()
    split = (line.partition(" ") for line in lines if line and not line.startswith("#"))
    return [(word, rest) for word, _, rest in split]


def build(context: Path, base: CleanRoot, scratch: Path) -> dict[str, Stage]:
    """The stages by name; the last is "image"."""
    stages: dict[str, Stage] = {}
    for word, rest in instructions(context / "ops" / "container" / "Dockerfile"):
        words = shlex.split(rest)
        if word == "FROM":
            assert words[0] == "debian:12-slim"
            name = words[2] if len(words) > 1 else "image"
            stage = stages[name] = Stage(base.copy(scratch / name))
        elif word == "RUN":
            stage.root.run(rest, env=stage.arguments, user=stage.user, folder=stage.folder)
        elif word == "COPY":
            source = context / words[-2]
            if len(words) == 3:
                source = stages[words[0].removeprefix("--from=")].root.path(words[1])
            subprocess.run(["cp", "-aT", source, stage.root.path(words[-1])], check=True)
        elif word in ("ARG", "ENV"):
            name, _, value = words[0].partition("=")
            (stage.arguments if word == "ARG" else stage.root.env)[name] = value
        elif word == "USER":
            stage.user = rest
        elif word == "WORKDIR":
            stage.folder = rest
        else:
            assert word == "CMD", f"{word} is not known here"
    return stages
