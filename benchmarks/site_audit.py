"""Audit each tab of a built site with axe-core, on a desktop and a phone, light and dark.

npm ci && python -m benchmarks.site_audit SITE WORD
"""

import shutil
import sys
from itertools import product
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser import QUIET_CHROMIUM, open_site, search, wait_until_idle

AXE = Path(__file__).parent.parent / "node_modules" / "axe-core" / "axe.min.js"


def audit(site: Path, word: str) -> set[str]:
    faults = set()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_CHROMIUM)
        for scheme, width in product(("light", "dark"), (1280, 360)):
            page = browser.new_page(viewport={"width": width, "height": 640}, color_scheme=scheme)
            open_site(page, site)
            search(page, word)
            page.add_script_tag(path=AXE)
            for tab in page.locator("[role=tab]:visible").all():
                tab.click()
                wait_until_idle(page)
                for fault in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]:
                    faults |= {f"{fault['help']}: {node['html'][:120]}" for node in fault["nodes"]}
    return faults


if __name__ == "__main__":
    found = audit(Path(sys.argv[1]), sys.argv[2])
    print(*sorted(found), f"{len(found)} faults", sep="\n")
    sys.exit(bool(found))
