"""Reading a site's files, and reading and pressing what its page draws."""

from tests.browser import shown_count, wait_until_idle

RED = [220, 31, 46, 255]


def published(site):
    return b"".join(path.read_bytes() for path in site.rglob("*") if path.is_file()).lower()


def on_screen(page, at):
    return page.evaluate(
        """([lon, lat]) => {
          const map = map_pulsemap, box = map.getContainer().getBoundingClientRect();
          const { x, y } = map.latLngToContainerPoint([lat, lon + 360 * Math.round((map.getCenter().lng - lon) / 360)]);
          return [box.x + x, box.y + y];
        }""",
        at,
    )


def is_in_view(page, at):
    (x, y), box = on_screen(page, at), page.locator("#stage").bounding_box()
    return 0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"]


def click_place(page, at):
    page.mouse.click(*on_screen(page, at))
    wait_until_idle(page)


def press(page, selector):
    """Returns the count that the page then shows."""
    page.click(selector)
    return shown_count(page)


def pixels_below(page, at):
    """The overlay's colours from a place downwards, a pixel apart."""
    values = page.evaluate(
        """([x, y]) => {
          const canvas = document.getElementById("overlay"), box = canvas.getBoundingClientRect();
          return [...canvas.getContext("2d").getImageData(x - box.x, y - box.y, 1, 30).data];
        }""",
        on_screen(page, at),
    )
    return [values[start : start + 4] for start in range(0, len(values), 4)]


def written_on_map(page):
    """The counts and names of one drawing."""
    return page.evaluate(
        """() => {
          const pen = document.getElementById("overlay").getContext("2d"), texts = [];
          pen.fillText = (text) => texts.push(text);
          map_pulsemap.fire("moveend");
          delete pen.fillText;
          return texts;
        }"""
    )


def ranking(page, name):
    wait_until_idle(page)
    return page.locator(f"#{name} li").all_text_contents()
