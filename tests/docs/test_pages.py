"""The manual's links lead somewhere, and its lists leave nothing out."""

import re
import unittest

from run_blocks import FENCE, ROOT

MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("bench/*.md"), *MANUAL]


def prose(page):
    return FENCE.sub("", page.read_text())


def links(page):
    """Each as the file and the anchor, which may be empty."""
    for pair in re.findall(r'\]\(([^)\s]+)\)|<img src="([^"]+)"', prose(page)):
        path, _, anchor = "".join(pair).partition("#")
        if "://" not in path:
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class PagesTest(unittest.TestCase):
    def test_links_lead_to_files_and_headings(self):
        broken = [
            f"{page.name}: {target.name}#{anchor}"
            for page in PAGES
            for target, anchor in links(page)
            if not target.exists() or (anchor and anchor not in anchors(target))
        ]
        self.assertEqual(broken, [])

    def test_the_readme_links_to_every_page(self):
        linked = {target for target, _ in links(ROOT / "README.md")}
        self.assertEqual(set(MANUAL) - linked, set())
