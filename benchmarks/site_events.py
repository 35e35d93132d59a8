"""Build a site of made-up events, and time its Events tab.

python -m benchmarks.site_events FOLDER 100000
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.site_browser import act, first_frame
from benchmarks.site_data import events, write_source
from benchmarks.site_scale import CONFIG, run_bots
from tests.browser import QUIET_CHROMIUM

STEPS = {
    "opening the tab": ("#events-button", ""),
    "switching an event off": ("#event-table tbody input", ""),
    "sorting by the dead": ("#event-table [name=killed]", ""),
    "choosing a kind": ("#kinds button", ""),
    "a click on a term": (".cloud button", ""),
}


def measure(folder: Path, count: int) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "config.yaml").write_text(CONFIG)
    write_source(folder / "geopulses.json", events(count), "Made up")
    print(f"{count:,} events\nbuild: {run_bots(folder, 'mapapp')}")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_CHROMIUM)
        print(f"first frame: {first_frame(browser, folder / 'site', is_ours=True)}")
        results = act(browser, folder / "site", list(STEPS.values()))
    for name, (status, timing) in zip(STEPS, results, strict=True):
        print(f"{name}: {timing}; {status}")


if __name__ == "__main__":
    measure(Path(sys.argv[1]) / f"events-{sys.argv[2]}", int(sys.argv[2]))
