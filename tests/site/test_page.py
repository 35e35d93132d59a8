import pytest

from tests.browser import is_remote, listed_texts, open_site, search, served, wait_until_idle
from tests.site.samples import GENEVA, LONDON, VENICE, feature

AWKWARD = [
    "{{ 7*7 }}",
    "{% if {# $title",
    "</script><script>throw Error('ran')</script>",
    "<!-- <script>",
    "<img src=x onerror=\"throw Error('ran')\"><b>bold</b> &amp; </title></head><body>",
    "`${1+1}` C:\\users\\u12 \u2028 😀",
]
RED = [220, 31, 46, 255]


def on_screen(page, at):
    point = page.evaluate("([lon, lat]) => map_pulsemap.latLngToContainerPoint([lat, lon])", at)
    return point["x"], point["y"]


def click_place(page, at):
    page.mouse.click(*on_screen(page, at))
    wait_until_idle(page)


def pixels_east_of(page, at):
    """The overlay's colours from a place outwards, a pixel apart."""
    values = page.evaluate(
        """([x, y]) => {
          const canvas = document.getElementById("overlay"), box = canvas.getBoundingClientRect();
          return [...canvas.getContext("2d").getImageData(x - box.x, y - box.y, 24, 1).data];
        }""",
        on_screen(page, at),
    )
    return [values[start : start + 4] for start in range(0, len(values), 4)]


def test_matches_and_only_matches_are_circled_in_red(show, page):
    show([feature("a flood", GENEVA), feature("a fire", LONDON), feature("floods", VENICE)])

    def circled():
        return [at for at in (GENEVA, LONDON, VENICE) if RED in pixels_east_of(page, at)]

    assert circled() == []
    search(page, "flood")
    assert circled() == [GENEVA, VENICE]
    search(page, "")
    assert circled() == []


def test_rings_stay_on_their_places_when_the_map_moves(show, page):
    show([feature("a flood", GENEVA), feature("a fire", LONDON)])
    search(page, "flood")
    for move in ("zoomOut(1)", "panBy([90, 40])"):
        page.evaluate(f"new Promise(done => map_pulsemap.once('moveend', () => done()).{move})")
        assert RED in pixels_east_of(page, GENEVA)


def test_density_grows_with_the_count_and_ignores_areas(show, page):
    show([feature("one", LONDON), *[feature("busy", GENEVA), feature("wide", VENICE, scale="country")] * 30])
    busy, quiet, area = (pixels_east_of(page, at)[15][3] for at in (GENEVA, LONDON, VENICE))
    assert busy > quiet > area == 0
    assert pixels_east_of(page, VENICE)[0] != pixels_east_of(page, GENEVA)[0]


@pytest.mark.usefixtures("small_files")
def test_a_click_reaches_every_geopulse_at_a_place(show, page):
    texts = [f"note {n}" for n in range(45)]
    places = [(GENEVA, "Genève"), (LONDON, "London"), (GENEVA, "Genève")]
    show([feature(text, at, place=name, post=text) for at, name in places for text in texts])
    click_place(page, GENEVA)
    assert page.text_content("#results-title") == "Genève"
    seen = listed_texts(page)
    while page.is_enabled("#next"):
        page.click("#next")
        seen += listed_texts(page)
    assert seen == texts


def test_a_place_under_another_can_be_reached(show, page):
    show([feature("the town", place="Town"), feature("the state", place="State", scale="country")])
    click_place(page, GENEVA)
    page.click("#neighbours button")
    assert listed_texts(page) == ["the state"]


def test_a_card_shows_its_origin_and_links_only_to_the_web(show, page):
    origin = {"citation": "Gazette, p. 3", "account": "letemps", "source": "https://example.org/a"}
    show(
        [
            feature("See http://example.org/b.", url="https://example.org/1", **origin),
            feature("javascript:alert(1)", source="javascript:alert(1)", url="data:text/html,x"),
        ]
    )
    click_place(page, GENEVA)
    links = page.locator(".card a").evaluate_all("links => links.map(link => link.href)")
    assert links == ["http://example.org/b", "https://example.org/a", "https://example.org/1"]
    assert page.text_content("cite") == "Gazette, p. 3"
    assert "@letemps" in page.text_content(".card")


def test_a_content_warning_stays_in_front_of_its_text(show, page):
    show([feature("Grim details", warning="violence")])
    search(page, "grim")
    assert not page.is_visible(".card .text")
    page.click("summary:text('violence')")
    assert page.is_visible(".card .text")


def test_awkward_text_is_shown_as_it_is(show, page):
    everything = " ".join(AWKWARD)
    named = dict.fromkeys(("place", "citation", "account", "date", "source"), everything)
    features = [feature(text, entities=[text], **named) for text in AWKWARD]
    show(features, title=everything, attribution=everything, tiles_attribution=everything)
    assert page.title() == page.text_content("h1") == everything
    assert page.text_content("#credits").endswith(everything)
    page.mouse.move(*on_screen(page, GENEVA))
    assert everything in page.text_content(".leaflet-tooltip")
    click_place(page, GENEVA)
    assert listed_texts(page) == AWKWARD
    assert page.text_content("#results-title") == everything
    assert page.locator("img[src=x]").count() == 0


def test_an_empty_map_says_so(show, page):
    assert show([]) == 0
    assert "no places were found" in page.text_content("[role=status]")
    assert page.locator(".outlines canvas").count() > 0
    assert search(page, "anything") == 0


@pytest.mark.parametrize(
    ("points", "widest"),
    [([GENEVA], 20), ([GENEVA, LONDON, VENICE], 40), ([(178.4, -18.1), (-175.2, -21.1), (174.8, -36.8)], 60)],
    ids=["one point", "Europe", "date line"],
)
def test_the_first_view_fits_the_data(build, site, page, points, widest):
    build([feature(f"at {at}", at) for at in points])
    open_site(page, site)
    west, _, east, _ = map(float, page.evaluate("map_pulsemap.getBounds().toBBoxString()").split(","))
    assert east - west < widest
    for lon, lat in points:
        click_place(page, (west + (lon - west) % 360, lat))
        assert listed_texts(page) == [f"at {(lon, lat)}"]


def test_tiles_are_the_only_remote_files_and_only_when_served(build, site, page):
    remote = []
    page.on("request", lambda request: is_remote(request.url) and remote.append(request.url))
    build([feature("one")], tiles="https://tiles.invalid/{z}/{x}/{y}.png", tiles_attribution="Our tiles")
    open_site(page, site)
    assert not remote
    assert "Our tiles" not in page.text_content("#credits")
    with served(site) as url:
        open_site(page, url)
    assert remote
    assert all(address.startswith("https://tiles.invalid/") for address in remote)
    assert "Our tiles" in page.text_content("#credits")


def test_a_page_left_open_across_an_update_offers_to_reload(show, build, page):
    show([feature("old news")])
    build([feature("fresh news"), feature("more news")])
    search(page, "news")
    with page.expect_navigation():
        page.click("#trouble a")
    assert search(page, "news") == 2


def test_on_a_phone_the_chosen_place_stays_in_sight(show, page):
    page.set_viewport_size({"width": 360, "height": 640})
    show([feature("north", (6, 60)), *[feature("south " * 40)] * 5], title="A very long title " * 5)
    click_place(page, GENEVA)
    sheet = page.locator("#results").bounding_box()
    assert sheet["width"] == 360
    assert sheet["y"] + sheet["height"] == pytest.approx(page.locator("#credits").bounding_box()["y"])
    page.wait_for_function(
        "([lon, lat, top]) => map_pulsemap.latLngToContainerPoint([lat, lon]).y < top",
        arg=[*GENEVA, sheet["y"]],
    )
    page.click("#close")
    assert listed_texts(page) == []
