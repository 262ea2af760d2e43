"""Runs one program, so that its crash or time-out becomes a result."""

import json
import os
import resource
import signal
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

Json = dict[str, Any]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class MeasurementError(Exception):
    """A figure could not be measured. The report says why, and the run goes on."""


class DisagreementError(MeasurementError):
    """A peer's answers are not ours. The run goes on, and then exits with a failure."""


def once(measure: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Like functools.cache, but it also remembers a failure, which may have taken minutes."""
    outcomes: dict[object, Result | MeasurementError] = {}

    def remembered(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        key = (args, tuple(kwargs.items()))
        if key not in outcomes:
            try:
                outcomes[key] = measure(*args, **kwargs)
            except MeasurementError as error:
                outcomes[key] = error
        outcome = outcomes[key]
        if isinstance(outcome, MeasurementError):
            raise outcome
        return outcome

    return remembered


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    # Empty after a success.
    failure: str
    timed_out: bool = False

    def json_lines(self) -> list[Json]:
        """The lines that were written in full, even if the program was stopped later."""
        return [json.loads(line) for line in self.output.split("\n")[:-1]]

    def checked(self) -> "Finished":
        if self.failure:
            raise MeasurementError(self.failure)
        return self


def limit_memory(process_id: int) -> None:
    """Makes a peer that would exhaust the machine fail by itself."""
    half = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2
    resource.prlimit(process_id, resource.RLIMIT_AS, (half, half))


def run(*words: object, stdin: object = None, timeout: float = 600, peer: bool = False) -> Finished:
    """`stdin` is sent as JSON."""
    start = time.perf_counter()
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [str(word) for word in words], stdin=pipe, stdout=pipe, stderr=pipe, text=True
    ) as process:
        if peer:
            limit_memory(process.pid)
        try:
            output, errors = process.communicate(json.dumps(stdin), timeout)
        except subprocess.TimeoutExpired:
            process.kill()
            output, _ = process.communicate()
            return Finished(output, timeout, f"no answer in {timeout:.0f} s", timed_out=True)
    seconds = time.perf_counter() - start

    status = process.returncode
    if status == -signal.SIGPROF:
        return Finished(output, seconds, "over its time limit", timed_out=True)
    if status < 0:
        return Finished(output, seconds, f"crashed with {signal.Signals(-status).name}")
    last_words = errors.strip().rpartition("\n")[2][:200] or f"exit status {status}"
    return Finished(output, seconds, last_words if status else "")


def processor_seconds(*words: object) -> float:
    """The least of up to nine runs, fewer if they are slow. Nothing else may run meanwhile."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    times: list[float] = []
    while len(times) < 9 and sum(times) < 0.5:
        before = spent()
        run(*words).checked()
        times.append(spent() - before)
    return min(times)


def fastest_run(*words: object, stdin: object = None, timeout: float = 600) -> Finished:
    """The best of up to five runs, fewer if they are slow."""
    runs = [run(*words, stdin=stdin, timeout=timeout)]
    while len(runs) < 5 and not runs[-1].failure and sum(r.seconds for r in runs) < 1:
        runs.append(run(*words, stdin=stdin, timeout=timeout))
    return runs[-1] if runs[-1].failure else min(runs, key=lambda finished: finished.seconds)
