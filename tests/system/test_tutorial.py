"""Follows docs/labs/tutorial.md as written.

A code block under a line that ends in "`PATH`:" is that file. An `sh` block is run, and each line
of a `text` block after it must be in what it printed.
"""

import re
import subprocess

from harness import ROOT, write_files

BLOCK = re.compile(r"(?:`([\w./-]+)`:\n\n)?```(\w*)\n(.*?)```", re.DOTALL)


def test_the_tutorial_works_as_written(deploy, tmp_path):
    # Its `scg up` finds this deployment running, on a port that is sure to be free.
    env = deploy().env
    folder = tmp_path / "empty"
    folder.mkdir()
    blocks = BLOCK.findall((ROOT / "docs/labs/tutorial.md").read_text())
    assert {"sh", "text", "lua"} <= {language for _, language, _ in blocks}
    printed = ""
    for path, language, text in blocks:
        if language == "sh":
            done = subprocess.run(
                ["sh", "-ec", text],
                cwd=folder,
                env=env,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=300,
            )
            assert done.returncode == 0, text + done.stdout
            printed = " ".join(done.stdout.split())
        elif language == "text":
            for line in text.splitlines():
                assert " ".join(line.split()) in printed
        else:
            assert path, text
            write_files(folder, {path: text})
