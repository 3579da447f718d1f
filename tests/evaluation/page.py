"""Rewrites the marked blocks of docs/internals/evaluation.md, and leaves its prose alone."""

import re
from pathlib import Path
from typing import Any, Iterable, Sequence


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def spread(measure: Any, style: str = ".2f", scale: float = 1) -> str:
    mean, deviation = scale * measure["mean"], scale * measure["sd"]
    return f"{mean:{style}} ± {deviation:{style.lstrip('+')}}"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = path.read_text()
        self.outdated: list[str] = []

    def figure(self, name: str) -> Path:
        folder = self.path.with_suffix("")
        folder.mkdir(exist_ok=True)
        return folder / f"{name}.svg"

    def fill(self, block: str, content: str) -> None:
        opening, closing = f"<!-- {block} -->\n", f"<!-- /{block} -->"
        start, end = self.text.index(opening) + len(opening), self.text.index(closing)
        self.text = f"{self.text[:start]}\n{content}\n\n{self.text[end:]}"

    def says(self, words: str, still_true: bool) -> None:
        """Ties a finding in the prose to the figures behind it."""
        if words not in re.sub(r"\s+", " ", self.text):
            raise ValueError(f'{self.path} no longer says "{words}": drop or reword its check')
        if not still_true:
            self.outdated.append(words)

    def save(self) -> None:
        self.path.write_text(self.text)
