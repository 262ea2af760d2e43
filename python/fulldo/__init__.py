"""Exact inference and interventions in causal Bayesian networks.

>>> circuit = fulldo.compile("alarm.bif")
>>> circuit.probability({"BP": "LOW"}, do={"CO": "HIGH"})
>>> circuit.marginals({"BP": "LOW"})["HR"]["HIGH"]
>>> circuit.effects({"BP": "LOW"}, top=5)

`help(fulldo.Circuit)` lists every question.
"""

from ._base import Details, Variable
from ._core import version as _version
from ._slices import SliceSum
from ._tables import Policy
from .decisions import Counterfactual, Decision
from .diagrams import DecisionNode, Strategy, UtilityNode
from .errors import (
    Error,
    FileError,
    ImpossibleEvidenceError,
    InputError,
    Note,
    TooLargeError,
    UnderflowError,
    UnknownNameError,
)
from .graphs import Graph, learn
from .models import Circuit, Learned, Model, Network, compile, load, parse, read
from .pictures import Explorer, Picture, Report
from .results import (
    AdjustmentCheck,
    ByState,
    Derivatives,
    ExpectedCounts,
    Explanation,
    Joint,
    Ranking,
)
from .scores import Score

__version__ = _version
__all__ = [
    "AdjustmentCheck",
    "ByState",
    "Circuit",
    "Counterfactual",
    "Decision",
    "DecisionNode",
    "Derivatives",
    "Details",
    "Error",
    "ExpectedCounts",
    "Explanation",
    "Explorer",
    "FileError",
    "Graph",
    "ImpossibleEvidenceError",
    "InputError",
    "Joint",
    "Learned",
    "Model",
    "Network",
    "Note",
    "Picture",
    "Policy",
    "Ranking",
    "Report",
    "Score",
    "SliceSum",
    "Strategy",
    "TooLargeError",
    "UnderflowError",
    "UnknownNameError",
    "UtilityNode",
    "Variable",
    "compile",
    "learn",
    "load",
    "parse",
    "read",
]
