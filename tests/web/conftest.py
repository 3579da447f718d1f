import pytest

from browser import Browser


@pytest.fixture(scope="session")
def idle_browsers():
    """Starting Chromium takes longer than most tests, so they take turns with the same ones."""
    idle = []
    yield idle
    for browser in idle:
        browser.driver.quit()


@pytest.fixture
def browse(idle_browsers, tmp_path_factory):
    """browse(caller, path) opens a browser of that caller's own.

    The test fails if any of them logs an error, or asks another host for anything.
    """
    used = []

    def start(caller, path="/"):
        if not idle_browsers:
            idle_browsers.append(Browser(tmp_path_factory.mktemp("downloads")))
        used.append(idle_browsers.pop())
        return used[-1].visit(caller, path)

    yield start
    idle_browsers.extend(used)
    faults = [fault for browser in used for fault in browser.finish()]
    assert not faults, "\n".join(faults)
