"""Timing a site in Chromium, over loopback. Each figure is the median of a few visits with an empty cache."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Browser, Page

from tests.browser import served, wait_until_idle

VISITS = 5
# Two animation frames after the page has drawn its data, that drawing is on the screen.
_WATCH = """
    window.painted = () => new Promise((done) =>
        requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))));
    window.firstFrame = new Promise((done) =>
        new PerformanceObserver(() => painted().then(done)).observe({type: "mark"}));
"""
_BYTES = """performance.getEntries().filter((entry) => entry.startTime >= since)
    .reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0)"""
_SEARCH = f"""async (query) => {{
    const [box, panel, overlay] = ["query", "panel", "overlay"].map((id) => document.getElementById(id));
    const since = performance.now();
    box.value = query;
    box.dispatchEvent(new Event("input"));
    const changed = (node, name, isDone) => new Promise((done) =>
        new MutationObserver(() => isDone() && done()).observe(node, {{attributeFilter: [name]}})).then(painted);
    const [onMap, listed] = await Promise.all([
        changed(overlay, "width", () => true), changed(panel, "aria-busy", () => panel.ariaBusy === "false")]);
    return [onMap - since, listed - since, {_BYTES}];
}}"""


class Timing(NamedTuple):
    wall_ms: float  # until the map is drawn
    complete_ms: float  # until the rest of the page is too
    cpu_ms: float  # of the page's main thread
    loaded_bytes: float

    def __str__(self) -> str:
        times = f"{self.wall_ms:,.0f} ms, complete at {self.complete_ms:,.0f} ms"
        return f"{times} ({self.cpu_ms:,.0f} ms of CPU), {self.loaded_bytes / 1e6:.2f} MB"


def first_frame(browser: Browser, site: Path, *, is_ours: bool) -> Timing:
    """The bytes are all that the page loads until it comes to rest, names and outlines included."""
    timings = []
    for _ in range(VISITS if is_ours else 3):
        with _visit(browser, site) as (page, cpu_ms):
            wall, cpu = page.evaluate("firstFrame"), cpu_ms()
            if is_ours:
                wait_until_idle(page)
            timings.append(
                Timing(wall, page.evaluate("painted()"), cpu, page.evaluate(f"since => {_BYTES}", 0))
            )
    return _median(timings)


def search(browser: Browser, site: Path, query: str, following: str) -> tuple[str, Timing, Timing]:
    """From the key to the frame with the count and the rings, and to that with the list.

    Gives the status line, the timing as a visit's first search, and that of the `following` query.
    """
    first, later = [], []
    for _ in range(3):
        with _visit(browser, site) as (page, cpu_ms):
            wait_until_idle(page)
            page.wait_for_timeout(500)  # the basemap fades in
            first.append(_timed_search(page, cpu_ms, query))
            status = page.inner_text("[role=status]")
            later.append(_timed_search(page, cpu_ms, following))
    return status, _median(first), _median(later)


def _timed_search(page: Page, cpu_ms: Callable[[], float], query: str) -> Timing:
    before = cpu_ms()
    wall, complete, loaded = page.evaluate(_SEARCH, query)
    return Timing(wall, complete, cpu_ms() - before, loaded)


@contextmanager
def _visit(browser: Browser, site: Path) -> Iterator[tuple[Page, Callable[[], float]]]:
    with served(site) as url, browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.set_default_timeout(180_000)
        page.add_init_script(f"performance.setResourceTimingBufferSize(1e5); {_WATCH}")
        devtools = context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu_ms() -> float:
            metrics = devtools.send("Performance.getMetrics")["metrics"]
            return next(1000 * metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        page.goto(url, wait_until="commit")
        yield page, cpu_ms


def _median(timings: list[Timing]) -> Timing:
    return Timing(*map(median, zip(*timings, strict=True)))
