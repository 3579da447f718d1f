"""The links of the Markdown files, and the manual's pages that the source names, lead somewhere."""

import re
import subprocess

from harness import ROOT

FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)


def files(*patterns):
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *patterns]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return [ROOT / name for name in names if (ROOT / name).is_file()]


def links(page):
    prose = re.sub(r"`[^`]*`", "", FENCED.sub("", page.read_text()))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose) if ":" not in link]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, start):
    path, _, anchor = link.partition("#")
    target = start.parent / path if path else start
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_and_anchor_exists():
    found = [(link, page) for page in files("*.md") for link in links(page)]
    assert found
    assert [each for each in found if not leads_somewhere(*each)] == []


def test_every_page_that_the_source_names_exists():
    named = [
        (name, file)
        for file in files()
        for name in re.findall(r"\bdocs/[\w/-]+\.md", file.read_text(errors="replace"))
    ]
    assert named
    assert [(name, file) for name, file in named if not (ROOT / name).exists()] == []
