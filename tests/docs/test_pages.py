"""The manual's links lead somewhere, and its lists leave nothing out."""

import re
import sys
import unittest
from pathlib import Path

from run_blocks import FENCE, ROOT, shell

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

    def test_the_index_has_each_installed_header_once_with_its_own_names(self):
        folder = Path(shell("pkg-config --variable=includedir fulldo").strip(), "fulldo")
        index = prose(ROOT / "docs/linking.md").partition("## Index of the headers")[2]
        rows = re.findall(r"^\| `(\w+\.h\w*)` \| (.*)", index, re.MULTILINE)
        self.assertCountEqual([name for name, _ in rows], [each.name for each in folder.iterdir()])
        for name, text in rows:
            words = set(re.findall(r"\w+", (folder / name).read_text()))
            self.assertEqual(set(re.findall(r"`(\w+)`", text)) - words, set(), name)

    def test_the_table_of_commands_has_each_under_its_job_in_the_help(self):
        listed, job = {}, ""
        table = prose(ROOT / "docs/cli.md").partition("## The commands")[2].partition("## ")[0]
        for first, second in re.findall(r"^\|(.*?)\|(.*?)\|", table, re.MULTILINE):
            job = first.strip() or job
            listed |= dict.fromkeys(re.findall(r"`(\w+)`", second), job)
        groups = re.findall(
            r"^(\w.*):\n((?:  [a-z]+  .*\n)+)", shell("fulldo --help"), re.MULTILINE
        )
        helped = {row.split()[0]: job for job, rows in groups for row in rows.splitlines()}
        self.assertEqual(listed, helped)

    def test_the_invented_subscribers_are_those_that_their_script_prints(self):
        printed = shell(f"'{sys.executable}' '{ROOT}/docs/examples/make_subscribers.py'")
        self.assertEqual(printed, (ROOT / "circuits/examples/subscribers.csv").read_text())
