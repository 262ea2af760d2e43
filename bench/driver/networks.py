"""Finds the networks to measure, and writes the generated ones."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path

# The openly published networks of the paper's Table 1.
TEN = (
    *("alarm", "hailfinder", "pathfinder", "water", "pigs"),
    *("munin2", "munin3", "munin4", "diabetes", "munin1"),
)
# Stand-ins for its other six: the same kinds of model, not the same networks.
SIX = (
    *("blockmap_7_2", "blockmap_8_3", "blockmap_9_3"),
    *("mastermind_3_4_2", "smokers_4", "students_5_16"),
)
# Nothing was tuned on these.
UNSEEN = ("win95pts", "mildew", "link")
# Too wide for a circuit that answers every query.
WIDE = ("90-24-1e20", "90-30-1e60", "blockmap_16_2", "faulttree_10000_1")
# From the UAI 2006 evaluation. They fit only with states dropped and merged, or in slices.
PEDIGREES = ("BN_69", "BN_71", "BN_73", "BN_75", "BN_77")
GROUPS = {"ten": TEN, "six": SIX, "unseen": UNSEEN, "wide": WIDE, "pedigrees": PEDIGREES}
SUFFIXES = {".bif", ".xmlbif", ".bifxml", ".xml", ".xdsl", ".net", ".dne", ".dsc", ".uai"}

Rows = Sequence[Sequence[float]]


def group_of(name: str) -> str:
    return next((f"the {group}" for group, names in GROUPS.items() if name in names), "others")


def format_suffix(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).suffix


def find_networks(places: Iterable[Path], only: Sequence[str]) -> dict[str, Path]:
    """Networks by name. Raises ValueError for a missing place or name, or a name used twice."""
    found: dict[str, Path] = {}
    wanted = [name for word in only for name in GROUPS.get(word, (word,))]
    for place in places:
        if not place.exists():
            raise ValueError(f"'{place}' does not exist")
        inside = (path for path in sorted(place.rglob("*")) if format_suffix(path) in SUFFIXES)
        for path in inside if place.is_dir() else [place]:
            name = path.name.partition(".")[0]
            if (name in wanted or not wanted) and found.setdefault(name, path) != path:
                raise ValueError(f"both '{found[name]}' and '{path}' are named '{name}'")
    if missing := [name for name in wanted if name not in found]:
        raise ValueError(f"no network is named '{missing[0]}'")
    return {name: found[name] for name in wanted or found}


def random_rows(source: random.Random, count: int, states: int, underflowing: bool) -> Rows:
    """Without underflow, state 0 is nearly certain, so that thousands of findings stay likely."""
    rows = []
    for _ in range(count):
        weights = [source.uniform(0.1, 1) for _ in range(states)]
        weights[0] *= 1 if underflowing else 1e5
        rows.append([weight / sum(weights) for weight in weights])
    return rows


def bif_entry(name: str, parent: str | None, rows: Rows) -> tuple[str, str]:
    size = len(rows[0])
    states = ", ".join(f"s{state}" for state in range(size))
    numbers = [", ".join(map(repr, row)) for row in rows]
    declaration = f"variable {name} {{ type discrete [ {size} ] {{ {states} }}; }}\n"
    if parent is None:
        return declaration, f"probability ( {name} ) {{ table {numbers[0]}; }}\n"
    table = " ".join(f"(s{state}) {row};" for state, row in enumerate(numbers))
    return declaration, f"probability ( {name} | {parent} ) {{ {table} }}\n"


def write_family(path: Path, family: str, size: int, underflowing: bool) -> None:
    """A hidden Markov model ("chain") or naive Bayes ("star") with `size` leaves."""
    source = random.Random(1)
    hidden_states, seen_states = (5, 8) if family == "chain" else (3, 3)
    entries = [bif_entry("hidden0", None, random_rows(source, 1, hidden_states, True))]
    hidden = "hidden0"
    for step in range(1, size + 1):
        if family == "chain":
            rows = random_rows(source, hidden_states, hidden_states, True)
            entries.append(bif_entry(f"hidden{step}", hidden, rows))
            hidden = f"hidden{step}"
        rows = random_rows(source, hidden_states, seen_states, underflowing)
        entries.append(bif_entry(f"seen{step}", hidden, rows))
    declarations, tables = zip(*entries, strict=True)
    path.write_text(f"network {family} {{ }}\n" + "".join(declarations) + "".join(tables))


def write_pig_breeding(folder: Path, months: int) -> Path:
    """The diagram of Lauritzen and Nilsson, Management Science 47(9), 2001, with their numbers."""

    def node(kind: str, name: str, states: str, parents: str, numbers: str = "") -> str:
        tag = "utilities" if kind == "utility" else "probabilities"
        parts = [f'<state id="{state}"/>' for state in states.split()]
        parts += [f"<parents>{parents}</parents>"] * bool(parents)
        parts += [f"<{tag}>{numbers}</{tag}>"] * bool(numbers)
        return f'<{kind} id="{name}">{"".join(parts)}</{kind}>\n'

    nodes = [node("cpt", "Health1", "ill healthy", "", "0.1 0.9")]
    for month in range(1, months):
        now, test, treat = f"Health{month}", f"Test{month}", f"Treat{month}"
        change = "0.5 0.5 0.9 0.1 0.1 0.9 0.2 0.8"
        nodes += [
            node("cpt", test, "positive negative", now, "0.8 0.2 0.1 0.9"),
            node("decision", treat, "treat pass", test),
            node("utility", f"Cost{month}", "", treat, "-100 0"),
            node("cpt", f"Health{month + 1}", "ill healthy", f"{now} {treat}", change),
        ]
    nodes.append(node("utility", "Price", "", f"Health{months}", "300 1000"))
    path = folder / f"pig_breeding_{months}.xdsl"
    path.write_text(f'<smile version="1.0" id="pigs"><nodes>\n{"".join(nodes)}</nodes></smile>\n')
    return path
