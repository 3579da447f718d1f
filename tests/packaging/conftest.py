import subprocess

import pytest

import image
from clean_root import CleanRoot
from harness import ROOT


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    return CleanRoot.bootstrap(tmp_path_factory.mktemp("base") / "root")


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """What is committed, without what is built."""
    folder = tmp_path_factory.mktemp("clone")
    subprocess.run(["git", "clone", "--quiet", ROOT.as_uri(), folder], check=True)
    return folder


@pytest.fixture(scope="session")
def stages(base, clone, tmp_path_factory):
    return image.build(clone, base, tmp_path_factory.mktemp("stages"))


@pytest.fixture(scope="session")
def deb(stages):
    (package,) = stages["build"].root.path("/src/build").glob("scg_*.deb")
    return package
