"""The Python worker of examples/planar, ready to run."""

import shutil
import subprocess
import sys

from harness import ROOT

EXAMPLE = ROOT / "examples" / "planar"


def install(folder, *changes):
    """Copies it beside the bus's modules, with each (old, new) change. Returns its command."""
    shutil.copytree(EXAMPLE, folder)
    sources = sorted((ROOT / "proto").glob("*.proto"))
    subprocess.run(["protoc", f"-I{ROOT}/proto", f"--python_out={folder}", *sources], check=True)
    text = (folder / "worker.py").read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (folder / "worker.py").write_text(text)
    return [sys.executable, folder / "worker.py"]
