import pytest

from benchmarks.geoparser_sets import answer_all, load_sets, score

# About 0.01 under what the shipped weights reach, which leaves room for new releases of the data packages.
FLOORS = {
    False: {"found F1": 0.795, "mapped F1": 0.79, "mapped precision": 0.80},
    True: {"found F1": 0.78, "mapped F1": 0.775, "mapped precision": 0.80},
}


@pytest.mark.parametrize("in_passages", [False, True])
def test_accuracy_stays_above_its_floor(geoparser, shared_data, in_passages):
    sets = load_sets(shared_data.parent)
    means = score(sets, answer_all(geoparser, sets, in_passages=in_passages), shared_data.parent)["mean"]
    assert {figure: value for figure, value in means.items() if value < FLOORS[in_passages][figure]} == {}
