import pytest

import chaos


@pytest.mark.needs_root
def test_every_kind_of_fault_once():
    assert chaos.run(seed=7, least_faults=27, least_games=0, rounds=15).endswith("all is well")
