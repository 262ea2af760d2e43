"""Networks and circuits, and the ways to make one from another."""

from __future__ import annotations

import functools
import math
import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._analysis import Analysis
from ._arguments import (
    FilePath,
    Integers,
    Names,
    States,
    as_bytes,
    as_choice,
    as_count,
    as_dict,
    as_floats,
    as_threads,
)
from ._cases import weighted_cases
from ._causal import Causal
from ._deciding import Deciding
from ._foreign import foreign_network, to_pgmpy, to_pyagrum
from ._formulas import as_lists
from ._passes import Passes
from ._slices import Slices
from ._tables import described_policy, described_variables, is_table
from .diagrams import Diagrams, Node, Recall, as_recall, split_nodes
from .errors import InputError
from .pictures import Pictures
from .results import ByParameter, ExpectedCounts
from .scores import Score

if TYPE_CHECKING:
    import pandas as pd

UaiOrder = Literal["standard", "agrum"]
Kind = TypeVar("Kind", bound="Model")


def without_empty(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


class Model(Passes, Causal, Deciding, Analysis, Pictures, Diagrams):
    """A causal Bayesian network that answers questions: a `Network` or a `Circuit`.

    It never changes, any number of threads may share it, and it pickles.
    """

    _holdout: Score | None = None

    @property
    def holdout(self) -> Score | None:
        """On the model that `learn` returns, its score on any cases that were set aside."""
        return self._holdout

    def __repr__(self) -> str:
        return f"<fulldo.{type(self).__name__} {self.name!r}, {len(self.variables)} variables>"

    def __setstate__(self, under_policy: list[str]) -> None:
        self._engine = _core.following_policies(self._engine, under_policy)

    @classmethod
    def _of(cls: type[Kind], engine: _core.Engine) -> Kind:
        model = cls.__new__(cls)
        model._engine = engine
        return model

    def info(self) -> dict[str, Any]:
        """The counts, and each variable's states, parents and mechanism, as `fulldo info` has."""
        labels = self._labels
        shapes = [labels.parameter_shape(name) for name in labels.variables]
        variables = {
            name: {
                "states": list(states),
                "parents": list(labels.parents[name]),
                "mechanism": labels.mechanisms[name],
            }
            for name, states in labels.states.items()
        }
        for name, details in labels.details.items():
            if labels.mechanisms[name] == "logic":
                variables[name]["formula"] = as_lists(_core.formula(self._engine, name))
            edges = [edge if math.isfinite(edge) else None for edge in details.edges]
            texts = {"caption": details.caption, "comment": details.comment}
            variables[name] |= without_empty({**texts, "edges": edges, "levels": [*details.levels]})
        return {
            "name": self.name,
            **without_empty({"caption": self.caption, "comment": self.comment}),
            "variable_count": len(variables),
            "arc_count": sum(map(len, labels.parents.values())),
            "state_count": sum(shape[-1] for shape in shapes),
            "parameter_count": sum(int(np.prod(shape)) for shape in shapes),
            "variables": variables,
        }

    def write(self, path: FilePath, format: str | None = None) -> None:
        """Write the network, whole or not at all.

        `format` or the extension chooses "bif", "xmlbif", "xdsl", "net" or "uai"; ".gz" compresses.
        """
        _core.write(self._engine, path, format)

    def to_text(self, format: str = "bif") -> str:
        """The text that `write` would write."""
        return _core.to_text(self._engine, format)

    def to_pgmpy(self) -> Any:
        """A pgmpy DiscreteBayesianNetwork with the same graph and tables, and gates expanded."""
        return to_pgmpy(self)

    def to_pyagrum(self) -> Any:
        """The same as a pyAgrum BayesNet, whose descriptions are the captions."""
        return to_pyagrum(self)

    def with_recall(self, recall: Recall) -> Model:
        """The influence diagram whose decisions know "all" that came before, or their "links"."""
        return model_of(_core.with_recall(self._engine, as_recall(recall)))

    def with_decisions_made(self) -> Model:
        """The plain network in which each decision of a diagram follows its best policy."""
        return Network._of(
            _core.network_of(_core.with_decisions_made(self._engine), self._engine.max_memory)
        )

    def with_policies(self, policies: Mapping[str, Any]) -> Model:
        """The model in which some variables follow new tables. This one is untouched.

        Give each variable `{state: probability}` for a soft intervention, which cuts its arcs; a
        table over its parents; a list with a state for each setting of them; or a `Policy` that
        reads other variables. If no parents change, a circuit is not compiled again. Samples mark
        each of these as an intervention, except a plain table, which counts as new parameters.
        """
        described = [described_policy(self, name, policy) for name, policy in policies.items()]
        engine = _core.with_policies(self._engine, described)
        # Plain numbers over a variable's own parents only say anew how nature behaves.
        natural = {self._known(name) for name, policy in policies.items() if is_table(policy)}
        forced = [name for name in _core.under_policy(engine) if name not in natural]
        return model_of(_core.following_policies(engine, forced))

    def expected_counts(
        self,
        cases: pd.DataFrame | Integers,
        do: States | Integers | None = None,
        *,
        weights: ArrayLike | None = None,
        keep: Names = (),
        threads: int | None = None,
    ) -> ExpectedCounts:
        """The E step of EM. Add up those of a data set's parts, and give the sum to `fit`.

        A case counts only for the tables that it bears on. The arguments are those of `learn`.
        """
        rows = weighted_cases(self, cases, do, weights, keep)
        counts, total, record = _core.expected_counts(self._engine, rows, as_threads(threads))
        return ExpectedCounts(ByParameter(self._labels, None, counts), total, record)

    def fit(
        self, counts: ExpectedCounts, *, prior: float | None = None, threads: int | None = None
    ) -> Model:
        """The M step of EM, with `prior` as in `learn`. Complete cases need only one step."""
        labels = self._labels
        if counts.shapes() != {name: np.shape(self.variable(name).table) for name in labels.states}:
            raise InputError("these counts are of another network")
        numbers = np.concatenate([as_floats(counts.counts[name]) for name in labels.variables])
        return model_of(_core.fit(self._engine, numbers, counts.record, prior, as_threads(threads)))

    def score(
        self,
        cases: pd.DataFrame | Integers,
        do: States | Integers | None = None,
        *,
        target: str | None = None,
        weights: ArrayLike | None = None,
        keep: Names = (),
        threads: int | None = None,
    ) -> Score:
        """How well the model predicts `cases`, and `target` from each one's other cells.

        The other arguments are those of `learn`.
        """
        rows = weighted_cases(self, cases, do, weights, keep)
        return Score._of(_core.score(self._engine, rows, target, as_threads(threads)))

    def learn(
        self,
        cases: pd.DataFrame | Integers,
        do: States | Integers | None = None,
        *,
        weights: ArrayLike | None = None,
        prior: float | None = None,
        holdout: float | None = None,
        target: str | None = None,
        max_iterations: int | None = None,
        tolerance: float | None = None,
        start: Literal["given", "random"] = "given",
        seed: int = 0,
        progress: Callable[[int, float], object] | None = None,
        keep: Names = (),
        threads: int | None = None,
    ) -> Learned:
        """Fit the tables to `cases`, by EM if they have gaps. This model is untouched.

        Args:
            cases: Rows as in `probability`. Cells may be missing, and a variable without a column
                is hidden. A row teaches nothing about the table of a variable that it forces.
            weights: One for each row, or the name of the column that holds them. By default that
                is "NumCases", if there is one.
            prior: Add this to every count, so that 0 is plain counting. By default each thin row is
                shrunk towards what the rest of its table says.
            holdout: Set this share of the cases aside, chosen by `seed`, and fit the rest. The
                fitted model's `holdout` is its score on that share.
            target: A variable for that score to predict, as in `score`.
            max_iterations: By default 500.
            tolerance: Stop once an iteration gains no more than this for each unit of weight. By
                default 1e-6, or less with a hidden variable.
            start: From this model's tables, or from random ones.
            progress: Called with each iteration's number and log-likelihood.

        Raises:
            ImpossibleEvidenceError: If the starting tables rule a case out.
        """
        is_random = as_choice("start", start, ("given", "random")) == "random"
        if target is not None and holdout is None:
            raise InputError("target= is for the score on cases set aside; give holdout= too")
        engine, log_likelihoods, converged, scores = _core.learn(
            self._engine,
            weighted_cases(self, cases, do, weights, keep),
            prior,
            None if max_iterations is None else as_count("max_iterations", max_iterations),
            tolerance,
            is_random,
            as_count("seed", seed),
            holdout,
            target,
            as_threads(threads),
            progress,
        )
        fitted = model_of(engine)
        fitted._holdout = None if scores is None else Score._of(scores)
        return Learned(fitted, log_likelihoods, converged)


class Learned(NamedTuple):
    """The fitted model, and the log-likelihood at the start and after each iteration."""

    model: Model
    log_likelihoods: list[float]
    converged: bool


class Network(Model):
    """A model that compiles as it is asked. `fulldo.read` gives one from a file.

    Its first question compiles only what that question needs, so it also serves networks that are
    too wide to compile in full. For many questions, `fulldo.compile` gives faster answers.

    Args:
        variables: In any order, which becomes the network's. With a `DecisionNode` or a
            `UtilityNode` among them, it is an influence diagram.
        recall: Whether a diagram's decisions know "all" that came before, or only their "links".
        caption: A title for people.
        normalize: Rescale rows that do not sum to 1, instead of refusing them.
        max_memory: Refuse work that needs more: bytes, or a size such as "512M".
    """

    def __init__(
        self,
        variables: Iterable[Node],
        name: str = "",
        *,
        recall: Recall = "all",
        caption: str = "",
        comment: str = "",
        normalize: bool = False,
        max_memory: float | str | None = None,
    ) -> None:
        tables, decisions, utilities = split_nodes(variables)
        described = described_variables(tables)
        self._engine = _core.build(
            name, described, caption, comment, normalize, as_bytes(max_memory)
        )
        if decisions or utilities:
            self._engine = _core.with_diagram(self._engine, decisions, utilities, as_recall(recall))

    def __reduce__(self) -> tuple[Any, ...]:
        make = functools.partial(
            Network, recall=self.recall, caption=self.caption, comment=self.comment
        )
        return make, (self._nodes(), self.name), _core.under_policy(self._engine)


class Circuit(Model, Slices):
    """A compiled model, from `fulldo.compile` or `fulldo.load`.

    One that was compiled for declared queries answers others too, by compiling for them.
    """

    def __init__(self, image: bytes, *, max_memory: float | str | None = None) -> None:
        """From the bytes of a circuit file, which are verified."""
        self._engine = _core.from_bytes(bytes(memoryview(image)), as_bytes(max_memory))

    def __bytes__(self) -> bytes:
        """The bytes of the circuit's file."""
        return _core.to_bytes(self._engine)

    def __reduce__(self) -> tuple[Any, ...]:
        return Circuit, (bytes(self),), _core.under_policy(self._engine)

    def save(self, path: FilePath) -> None:
        """Write the circuit file, whole or not at all."""
        _core.save(self._engine, path)

    def info(self) -> dict[str, Any]:
        """Also the circuit's size and memory, and the queries that it was compiled for."""
        info = super().info()
        info["circuit"] = _core.statistics(self._engine)
        for sparse in info["circuit"]["sparse"]:
            sparse["question"] = ("prob", "marginals", "sweep")[sparse["question"]]
        scopes = zip(info["variables"].values(), _core.scope(self._engine), strict=True)
        for variable, (use, state, lever, target) in scopes:
            finding = ("optional", "never", "required", "fixed")[use]
            variable.update(finding=finding, lever=lever, target=target)
            if finding == "fixed":
                variable["fixed_state"] = variable["states"][state]
        return info


def model_of(engine: _core.Engine) -> Model:
    return Circuit._of(engine) if engine.is_compiled else Network._of(engine)


def with_max_work(engine: _core.Engine, max_work: float | None) -> _core.Engine:
    if max_work is None:
        return engine
    if not max_work >= 0:
        raise InputError(f"max_work is {max_work}; it must be a number from 0")
    return _core.with_max_work(engine, max_work)


def read(
    source: FilePath | Any,
    *,
    format: str | None = None,
    normalize: bool = False,
    uai_order: UaiOrder | None = None,
    encoding: str | None = None,
    with_file: FilePath | Iterable[FilePath] = (),
    mission_time: float | None = None,
    max_memory: float | str | None = None,
    max_work: float | None = None,
) -> Network:
    """A network, without compiling it.

    Args:
        source: A network file, plain or gzipped; a circuit file; a `Model`; or a discrete
            Bayesian network of pgmpy or pyAgrum.
        format: "bif", "xmlbif", "xdsl", "net", "dne", "dsc", "uai" or "opsa", if not recognised.
        normalize: Rescale rows that do not sum to 1, instead of refusing them.
        uai_order: Which parent changes fastest in a UAI file's tables.
        encoding: An iconv name, for a file that is not UTF-8.
        with_file: A further file of an Open-PSA model, or several.
        mission_time: The hours at which an Open-PSA model's laws are read. The default is 8760.
        max_memory: The most to use: bytes, or a size such as "512M". The default is half of the
            memory. A network that needs more is summed in slices.
        max_work: Refuse slices that take more multiply-adds in a pass. The default is 1e12.
    """
    limit = as_bytes(max_memory)
    further = [with_file] if isinstance(with_file, str | os.PathLike) else list(with_file)
    if (further or mission_time is not None) and not isinstance(source, str | os.PathLike):
        raise InputError("with_file= and mission_time= need the path of an Open-PSA file")
    if isinstance(source, Model):
        engine = source._engine
        limit = engine.max_memory if max_memory is None else limit
        max_work = engine.max_work if max_work is None else max_work
    elif isinstance(source, str | os.PathLike):
        engine = _core.read(
            source, format, normalize, uai_order, encoding, further, mission_time, limit
        )
    else:
        # The decisions of a pyAgrum diagram see only their parents.
        engine = Network(
            *foreign_network(source), recall="links", normalize=normalize, max_memory=limit
        )._engine
    return Network._of(with_max_work(_core.network_of(engine, limit), max_work))


def parse(
    text: str,
    format: str | None = None,
    *,
    normalize: bool = False,
    uai_order: UaiOrder | None = None,
    mission_time: float | None = None,
    max_memory: float | str | None = None,
) -> Network:
    """A network from the text of its file. The options are those of `read`."""
    return Network._of(
        _core.parse(text, format, normalize, uai_order, mission_time, as_bytes(max_memory))
    )


def load(
    path: FilePath, *, max_memory: float | str | None = None, max_work: float | None = None
) -> Circuit:
    """A circuit from its file, which is verified. The limits are those of `read`."""
    return Circuit._of(with_max_work(_core.load(path, as_bytes(max_memory)), max_work))


def compile(
    source: FilePath | Any,
    *,
    observe: Names = (),
    evidence: States | None = None,
    intervene: Names | None = None,
    target: Names | None = None,
    effort: float = 1,
    seed: int = 0,
    threads: int | None = None,
    progress: Callable[[str, float], object] | None = None,
    format: str | None = None,
    normalize: bool = False,
    uai_order: UaiOrder | None = None,
    encoding: str | None = None,
    with_file: FilePath | Iterable[FilePath] = (),
    mission_time: float | None = None,
    max_memory: float | str | None = None,
    max_work: float | None = None,
) -> Circuit:
    """Compile a network. With no options, the circuit answers every query exactly.

    `observe`, `evidence`, `intervene` and `target` are promises that buy a smaller circuit.
    They take names or globs.

    Args:
        source: As in `read`, which also describes the options from `format` on.
        observe: Queries observe exactly these variables, and those of `evidence`.
        evidence: Every query has these findings.
        intervene: Queries intervene on, and sweep, these variables only.
        target: Queries ask for the marginals of these variables only.
        effort: Scales the search for a plan.
        seed: Of that search. The same network and options give the same bytes.
        progress: Called now and then with the stage and the fraction of it done. It may raise.

    Raises:
        TooLargeError: Before allocating it, if a query would need more than `max_memory`
            and, in slices, more than `max_work`.
    """
    if not 0 <= effort < float("inf"):
        raise InputError(f"effort is {effort}; it must be a finite number from 0")
    network = read(
        source,
        format=format,
        normalize=normalize,
        uai_order=uai_order,
        encoding=encoding,
        with_file=with_file,
        mission_time=mission_time,
        max_memory=max_memory,
        max_work=max_work,
    )
    levers, targets = (
        None if names is None else network.select(names) for names in (intervene, target)
    )
    declared = (network.select(observe), as_dict(evidence), levers, targets)
    search = (effort, as_count("seed", seed), as_threads(threads), progress)
    return Circuit._of(_core.compile(network._engine, *declared, *search))
