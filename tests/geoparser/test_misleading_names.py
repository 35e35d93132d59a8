"""Names that look like one place and mean another, or none."""

from itertools import cycle

import pytest

from pulsemap.shared.geoparser import ParseRequest


def names(geoparser, text, lang="en", focus=None, **hints):
    focus = focus and geoparser.locate(focus)
    return [each.name for each in geoparser.parse(text, lang=lang, focus=focus, **hints)]


def first(geoparser, text, lang="en", **hints):
    mention = geoparser.parse(text, lang=lang, **hints)[0]
    return mention.scale, mention.country


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "en",
            "They embarked aboard the Canada at Liverpool. Next day the Canada met a gale.",
            ["Liverpool"],
        ),
        ("en", "The steamer Arizona left New York on Monday. Arizona was due on Sunday.", ["New York"]),
        ("en", "The Birkenhead was lost near Cape Town.", ["Cape Town"]),
        ("fr", "Le paquebot « Normandie » est arrivé au Havre.", ["Le Havre"]),
        ("de", "Er ging an Bord der Bremen in Hamburg.", ["Hamburg"]),
        ("it", "Salì a bordo della Roma a Genova.", ["Genova"]),
        ("en", "Mr Sheffield bowed. Nobody had heard of Sheffield since the ball.", []),
        ("en", "Nokia Corp cut jobs. The shares of Nokia fell in Helsinki.", ["Helsinki"]),
        ("en", "She teaches law at Georgetown. Her years at Georgetown were happy.", []),
        ("en", "Liverpool won 2-1 in Madrid.", ["Madrid"]),
        ("en", "Signed, Paul Rockville, M.D., and Tom Easton, PA.", []),
        ("en", "We thank Jane Doe, MD.", []),
        ("en", "The Second Ohio Cavalry marched to Nashville.", ["Nashville"]),
        ("en", "We reached LA FOURCHE at noon, and LA CHARRETTE by night.", []),
        ("de", "Im Canton Bern schneit es. Der ganze Canton ist weiss.", ["Bern"]),
        ("fr", "Les lois de notre Canton sont bonnes.", []),
        ("de", "Was in Basel geschah, weiss niemand.", ["Basel"]),
    ],
)
def test_a_name_used_for_something_else_is_no_place(geoparser, lang, text, expected):
    assert names(geoparser, text, lang) == expected


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "The Hague is wet, and the Paris talks failed.", ["The Hague", "Paris"]),
        ("en", "The steamer Chicago is late. She was built in Chicago.", ["Chicago"]),
        ("en", "He is a professor in Columbia, Missouri.", ["Columbia", "Missouri"]),
        ("en", "LA POLICE SHOOT MAN IN PARK", ["Los Angeles"]),
        ("en", "SHREVEPORT, LA KSLA reports a fire.", ["Shreveport", "Louisiana"]),
        ("en", "She studied at Heidelberg.", ["Heidelberg"]),
        ("en", "The clinic is in Frederick, MD, near the river.", ["Frederick", "Maryland"]),
        ("fr", "Le navire est arrivé à Canton hier.", ["Canton"]),
    ],
)
def test_the_same_name_as_a_place_is_kept(geoparser, lang, text, expected):
    assert names(geoparser, text, lang) == expected


def test_a_ship_stays_one_in_later_passages_and_leaves_earlier_ones_alone(geoparser):
    ship, bare = "We went aboard the Canada.", "Canada was never so still."
    before = geoparser.read(bare, lang="en")
    assert geoparser.read(bare, lang="en", earlier=[geoparser.read(ship, lang="en")]).mentions == []
    geoparser.read(ship, lang="en", earlier=[before])
    assert geoparser.read(bare, lang="en", earlier=[before]).mentions


def test_a_batch_takes_context_only_from_the_passages_that_it_names(geoparser):
    ship, bare = "We went aboard the Canada.", "Canada was never so still."
    batch = [ParseRequest(ship, "en"), ParseRequest(bare, "en", earlier=[0]), ParseRequest(bare, "en")]
    assert [[each.name for each in one.mentions] for one in geoparser.read_all(batch)] == [[], [], ["Canada"]]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "Guatemala counts its coffee harvest", ("country", "GT")),
        ("en", "Farmers in Armenia expect a poor harvest.", ("country", "AM")),
        ("es", "Llegó a México el lunes.", ("country", "MX")),
        ("fr", "Il est arrivé à Mexico hier.", ("point", "MX")),
        ("en", "Delaware bans plastic bags", ("region", "US")),
        ("en", "Farmers in Montana expect a poor harvest.", ("region", "US")),
        ("en", "He was born in Oklahoma.", ("region", "US")),
        ("en", "Georgia and Turkey signed a treaty.", ("country", "GE")),
        ("en", "Protests continue in Georgia, whose government leans towards Moscow.", ("country", "GE")),
        ("en", "Storms hit Georgia and Alabama.", ("region", "US")),
        ("en", "Many people were stranded in Corsica.", ("region", "FR")),
        ("en", "Many people were stranded in Tuscany.", ("region", "IT")),
        ("en", "He was born in Corsica, South Dakota.", ("point", "US")),
    ],
)
def test_a_country_or_a_state_is_told_from_its_namesakes(geoparser, lang, text, expected):
    assert first(geoparser, text, lang) == expected


def test_two_words_are_not_read_as_one_abbreviation(geoparser):
    assert "Indiana" not in [each.name for each in geoparser.parse("In D.C., rents are rising.", lang="en")]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "The pilgrims went from Ephesus to Nineveh.", ["Ephesus", "Nineveh"]),
        ("en", "We walked from Southwark to Wapping.", ["Southwark", "Wapping"]),
        ("es", "Viajó de Escocia a Alemania.", ["Escocia", "Alemania"]),
        ("nl", "Hij reisde van België naar Duitsland.", ["België", "Duitsland"]),
    ],
)
def test_ancient_places_districts_and_foreign_names_are_known(geoparser, lang, text, expected):
    assert names(geoparser, text, lang) == expected


@pytest.mark.parametrize(("date", "country"), [("-0524-03-15", "EG"), ("0640", "EG"), ("1968", "US")])
def test_an_early_text_has_no_new_world_namesakes(geoparser, date, country):
    assert first(geoparser, "The king died at Memphis.", date=date) == ("point", country)


def test_letters_are_mended_only_where_the_text_shows_damage(geoparser):
    clean = "He took the coach to Bimiogham, and was never heard of again."
    assert names(geoparser, clean, date="1820") == []
    assert names(geoparser, clean.replace("never", "nev¬ er"), date="1820") == ["Birmingham"]
    assert names(geoparser, clean.replace("heard", "hcard"), date="1820") == ["Birmingham"]


def test_a_spelling_that_recurs_in_clean_text_is_not_mended(geoparser):
    once = "Il est arrivé à Lausaune hier. "
    assert names(geoparser, once, "fr", date="1850") == ["Lausanne"]
    assert names(geoparser, once * 2, "fr", date="1850") == []


def test_a_suburb_does_not_take_the_streets_of_its_city(geoparser):
    outing = "We rode out to Hampstead, and came home by Gracechurch Street."
    assert names(geoparser, outing, focus="London") == ["Hampstead"]
    assert names(geoparser, "A fire in Flask Lane in Hampstead.", focus="London") == ["Hampstead"] * 2


def test_a_long_journey_keeps_its_towns(geoparser):
    towns = (
        "Ystad Kristiansund Rovaniemi Viljandi Cēsis Zamość Kroměříž Sopron Sibiu Kazanlak Amasya Kutaisi Kashan "
        "Termez Bikaner Pokhara Mandalay Kampot Ipoh Bukittinggi Wanganui Iquique Sucre Cajamarca Popayán Oaxaca "
        "Essaouira Tlemcen Évora Ávila"
    ).split()
    patterns = cycle(["We slept at {}.", "The next night was spent in {}.", "I wrote home from {}."])
    sentences = [pattern.format(town) for pattern, town in zip(patterns, towns, strict=False)]
    apart = sum(len(names(geoparser, sentence)) for sentence in sentences)
    assert len(names(geoparser, " ".join(sentences))) >= apart - 2 >= 20


def test_a_state_rules_out_a_small_foreign_town_and_upstate_means_the_state(geoparser):
    assert names(geoparser, "A plant in Geismar, Louisiana exploded.") == ["Louisiana"]
    assert first(geoparser, "A shooting in upstate New York left four dead.") == ("region", "US")
