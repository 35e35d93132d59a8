import json

import pytest

from maps import SiteOptions, build_site
from shared.errors import SetupError
from tests.site.samples import LONDON, collection, feature, own_layout

TWO = [feature("Un café"), feature("Tea", LONDON)]


def build_reporting(sources, site):
    failures = []
    return build_site(sources, site, SiteOptions(), failures.append), failures


@pytest.mark.parametrize(
    "content",
    [
        own_layout(TWO).encode(),
        own_layout(TWO).replace("\n", "\r\n").encode("utf-8-sig"),
        json.dumps(json.loads(own_layout(TWO)), indent=2).encode(),
        json.dumps(collection(TWO)).encode(),
        json.dumps(collection(TWO), indent=1, ensure_ascii=False).encode("utf-8-sig"),
        json.dumps(collection(TWO)).encode("utf-16"),
        json.dumps(collection([feature("Half an emoji \ud83d"), feature("long " * 20_000)])).encode(),
    ],
    ids=["own", "own from Windows", "own reformatted", "one line", "BOM", "UTF-16", "cut emoji"],
)
def test_any_layout_is_read(build, source, content):
    source.write_bytes(content)
    assert build() == 2


@pytest.mark.parametrize("layout", [own_layout, lambda features: json.dumps(collection(features))])
def test_bad_features_are_named_and_the_rest_is_drawn(source, site, layout):
    line = {"type": "Feature", "geometry": {"type": "LineString", "coordinates": [[0, 0], [1, 1]]}}
    positions = [(None, None), (181, 0), (0, -91), (float("nan"), 0), ("6", "46"), (True, 1), (1,)]
    bad = [line, {"type": "Feature", "geometry": None}, 7, *(feature("bad", at) for at in positions)]
    source.write_text(layout([feature("first"), *bad, feature("with a height", (180, -90, 12))]))
    count, failures = build_reporting([source], site)
    assert count == 2
    assert [failure.where for failure in failures] == [f"{source}, feature {n}" for n in range(2, 12)]
    assert "[181, 0] is not a longitude" in failures[4].reason
    assert build_reporting([source], site) == (count, failures)


@pytest.mark.parametrize("content", [None, b"", b"<html>", b"[]", b'{"features": 3}', b"\x1f\x8b\x08\xff"])
def test_an_unreadable_file_is_named_and_the_others_are_drawn(source, site, tmp_path, content):
    source.write_text(own_layout(TWO))
    bad = tmp_path / "bad.json"
    if content is not None:
        bad.write_bytes(content)
    count, failures = build_reporting([bad, source], site)
    assert (count, [failure.where for failure in failures]) == (2, [str(bad)])


def test_a_cut_file_is_drawn_as_far_as_it_goes(source, site):
    source.write_text(own_layout(TWO)[:-20])
    count, failures = build_reporting([source], site)
    assert count == 1
    assert "last line is missing" in failures[-1].reason


@pytest.mark.parametrize("indent", [None, 2])
def test_a_newer_format_asks_for_an_upgrade(build, source, indent):
    text = own_layout(TWO, version=2)
    source.write_text(json.dumps(json.loads(text), indent=indent) if indent else text)
    with pytest.raises(SetupError, match=r"version 2.*upgrade"):
        build()


@pytest.mark.parametrize(
    "properties",
    [
        None,
        {},
        {"content": "— !"},
        {"content": 1883, "entities": "a, #b", "post": 7, "scale": [], "date": {}},
    ],
)
def test_odd_properties_do_not_cost_a_point_its_dot(build, properties):
    assert build([{**feature(""), "properties": properties}]) == 1


def test_posts_are_counted_once_within_each_file(source, site, tmp_path):
    features = [feature("a", post="1"), feature("a", LONDON, post="1"), feature("b"), feature("b")]
    other = tmp_path / "other.json"
    source.write_text(own_layout([*features, feature("a, continued", post="1")]))
    other.write_text(own_layout(features[:1]))
    assert build_reporting([source, other, source], site) == (4, [])
