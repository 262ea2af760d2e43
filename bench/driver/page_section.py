"""The what-if page: its size, and how long Chromium takes over a click."""

import csv
import importlib
import random
import shutil
import statistics
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from driver.process import MeasurementError, run
from driver.report import Row, Table, Target
from driver.subject import Subject

HEADLINE = ("alarm", "win95pts", "pathfinder")
CLICKS = 30
# Runs before the page's handlers. A message that a frame posts arrives once that is painted.
STOPWATCH = """
addEventListener("click", () => {
  const start = performance.now();
  window.timed = new Promise((done) => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => done(performance.now() - start);
    channel.port2.postMessage(0);
  }));
}, true)"""
# Lets the scrolling that led up to a click be drawn first, as a person would.
PAUSE = "new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100)))"


def new_browser() -> Any:
    """The tests' driver."""
    if not shutil.which("chromium"):
        raise MeasurementError("Chromium is not installed")
    sys.path.append(str(Path(__file__).resolve().parents[2] / "tests/cli"))
    return importlib.import_module("browser").Browser()


class Click(NamedTuple):
    """In milliseconds."""

    wait: float
    cpu: float


def cpu_so_far(browser: Any) -> float:
    metrics = browser.send("Performance.getMetrics")["metrics"]
    return 1e3 * float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))


def timed_click(browser: Any, selector: str, modifiers: int) -> Click:
    where = browser.centre(selector)
    browser.send("Input.dispatchMouseEvent", type="mouseMoved", **where)
    browser.evaluate(PAUSE)
    before = cpu_so_far(browser)
    for kind in ("mousePressed", "mouseReleased"):
        browser.mouse(kind, where, clickCount=1, modifiers=modifiers)
    return Click(browser.evaluate("timed"), cpu_so_far(browser) - before)


def click_times(browser: Any, view: str, case: dict[str, str], outcome: str) -> list[Click]:
    """Sees states of one sampled case, so that no finding is impossible, and forces every fifth."""
    browser.click(f"#view [value={view}]")
    browser.evaluate(STOPWATCH)
    shown = zip(browser.each(".card", "id"), browser.each(".card h2"), strict=True)
    cards = [(card, name) for card, name in shown if name != outcome and name in case]
    times: list[Click] = []
    for card, name in random.Random(0).sample(cards, len(cards)):
        states = browser.each(f"#{card} .state bdi")
        if case[name] not in states or len(times) == CLICKS:
            continue
        shift = 8 * (len(times) % 5 == 4)
        if view == "map":
            browser.click("#fit")  # A notice may have taken some of the room.
        state = f"#{card} .state:nth-child({states.index(case[name]) + 1})"
        times.append(timed_click(browser, state, shift))
    if len(browser.each("#scenario .chip")) != len(times) or browser.disturbances():
        raise MeasurementError("the page did not take every click")
    return times


def page_row(subject: Subject) -> Row:
    fulldo, page = subject.tools.fulldo, subject.folder / "explore.html"
    variables = subject.info["variables"]
    parents = [name for variable in variables.values() for name in variable["parents"]]
    outcome = max(variables, key=parents.count)
    sample = run(fulldo, "sample", subject.source, "-n", 1).checked().output
    case = next(csv.DictReader(sample.splitlines()))
    words = ("explore", subject.source, f"--outcome={outcome}={case[outcome]}", "-o", page)
    row: dict[str, float] = {"write, s": run(fulldo, *words).checked().seconds}
    row["MB"] = page.stat().st_size / 1e6
    browser = new_browser()
    try:
        browser.send("Performance.enable", timeDomain="threadTicks")
        for view, name in (("list", "list"), ("map", "network")):
            browser.open(page, 1440)
            clicks = click_times(browser, view, case, outcome)
            row[f"{name}, ms"] = statistics.median(click.wait for click in clicks)
            row[f"{name} CPU, ms"] = statistics.median(click.cpu for click in clicks)
            row[f"{name} worst CPU, ms"] = max(click.cpu for click in clicks)
    finally:
        browser.close()
    return row


def what_if_page(subjects: Sequence[Subject]) -> Iterator[Table]:
    caption = (
        f"Medians of up to {CLICKS} mouse clicks in each view, from the click until headless "
        "Chromium has laid out and painted the next frame, at 1440 by 900 pixels. CPU is the time "
        "of the page's own thread. Each click adds a finding, or every fifth an intervention, and "
        "updates all bars and the whole panel. The outcome's variable has the most children."
    )
    targets = [
        Target("list, ms", worst=50, at_most=True, rows=HEADLINE),
        Target("network, ms", worst=50, at_most=True, rows=HEADLINE),
        Target("MB", worst=5, at_most=True, rows=HEADLINE),
    ]
    chosen = [each for each in subjects if each.name in HEADLINE] or subjects
    yield Table("The what-if page", caption, targets).fill(chosen, page_row)
