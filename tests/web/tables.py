"""Reads the web app's tables."""

from browser import Browser

READ = """
return [...document.querySelectorAll(`[aria-label="${arguments[0]}"] tbody tr`)].map(
    (row) => [...row.cells].map((cell) => cell.textContent.replace(/\\s+/g, " ").trim()));
"""


def rows(page: Browser, label: str) -> list[list[str]]:
    """The text of each cell, as it is now."""
    return list(page.driver.execute_script(READ, label))
