"""A benchmark's own deployment and files, which go when it ends."""

import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator

from harness import Deployment


@contextmanager
def scratch_deployment(*options: object) -> Iterator[tuple[Deployment, Path]]:
    with tempfile.TemporaryDirectory() as folder:
        deployment = Deployment(Path(folder) / "data")
        deployment.up(*options)
        try:
            yield deployment, Path(folder)
        finally:
            deployment.down()
