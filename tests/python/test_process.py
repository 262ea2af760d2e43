"""Threads, signals, child processes and imports."""

import contextlib
import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import fulldo
import numpy as np
import oracle
import pytest
from oracle import close


@pytest.fixture(scope="module")
def slow():
    """A circuit, and rows that would take it hours."""
    circuit = fulldo.compile(oracle.grid(16), effort=0)
    rows = np.full((200_000, 256), -1, np.int32)
    rows[:, -1] = 0
    return circuit, rows


@contextlib.contextmanager
def interrupted():
    """Ctrl-C comes from another Python thread, which can run only if the GIL is released."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


def test_ctrl_c_stops_a_batch_and_the_circuit_goes_on(slow):
    circuit, rows = slow
    before = circuit.marginals(rows[:1], variables="0,0")
    with interrupted():
        circuit.marginals(rows, variables="0,0")
    with interrupted():
        circuit.effects({"8,8": "a"}, rows, levers="0,0")
    assert np.array_equal(circuit.marginals(rows[:1], variables="0,0"), before)


def test_a_signal_is_handled_while_a_file_is_read(tmp_path):
    """Only a handler that runs inside the read can keep it from finding the fault at the end."""
    path = tmp_path / "long.bif"
    path.write_text("network n {" + "a;" * 20_000_000)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            fulldo.read(path)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert caught.value.__context__ is None


def test_a_table_of_answers_counts_against_the_memory_limit():
    network = fulldo.read(oracle.grid(4), max_memory="4M")
    rows = np.full((200_000, 16), -1, np.int32)
    for ask in (network.marginals, network.mpe, lambda rows: network.sample(2 * len(rows))):
        with pytest.raises(fulldo.TooLargeError, match="fewer rows at a time"):
            ask(rows)
        assert len(ask(rows[:100])) >= 100


def test_ctrl_c_stops_a_compile():
    network = oracle.grid(18)
    with interrupted():
        fulldo.compile(network, effort=1e7)


@pytest.mark.filterwarnings("ignore:hidden")
def test_ctrl_c_stops_learning():
    network = oracle.grid(9)
    cases = network.sample_array(2000)
    cases[:, 1:-20] = -1
    with interrupted():
        network.learn(cases, max_iterations=10**9, tolerance=0, start="random")


def test_progress_is_reported_and_may_stop_the_work():
    def stop(stage, fraction):
        raise RuntimeError(f"{stage}: {0 <= fraction <= 1}")

    with pytest.raises(RuntimeError, match="searching for a plan: True"):
        fulldo.compile(oracle.grid(10), progress=stop)


@pytest.mark.parametrize("declared", [{}, {"observe": "V0", "intervene": "V1"}])
def test_threads_share_one_circuit(declared):
    variables = oracle.random_variables(4)
    network = fulldo.Network(variables)
    rows = oracle.random_rows(variables, 300, 0)
    expected = fulldo.compile(network).sweep(rows)
    shared = fulldo.compile(network, **declared)

    def work(first):
        singles = [shared.sweep(oracle.named(variables, row)).array for row in rows[first:]]
        return np.array(singles), shared.sweep(rows[first:], threads=first % 3)

    with ThreadPoolExecutor(8) as pool:
        for first, answers in enumerate(pool.map(work, range(16))):
            assert np.allclose(answers, expected[first:], rtol=1e-12, atol=0)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_child_processes_answer_after_the_parent_has_used_its_threads(sprinkler, method):
    rows = sprinkler.sample_array(50_000)
    expected = sprinkler.log_probability(rows)
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert np.array_equal(pool.submit(sprinkler.log_probability, rows).result(), expected)


def test_only_numpy_is_imported():
    script = (
        "import sys, fulldo; print(fulldo.compile(sys.argv[1]).probability({'Rain': 'no'}));"
        "assert not {'pandas', 'pgmpy', 'pyagrum', 'dask'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, oracle.SPRINKLER], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert float(done.stdout) == close(0.55)


def run_script(*lines):
    script = "\n".join(["import os, sys, threading, time, fulldo", *lines])
    words = [sys.executable, "-W", "ignore", "-c", script, oracle.SPRINKLER]
    done = subprocess.run(words, capture_output=True, timeout=100)
    assert (done.returncode, done.stderr) == (0, b"")


def test_python_exits_cleanly_while_a_daemon_thread_asks():
    run_script(
        "circuit = fulldo.compile(sys.argv[1])",
        "def ask():",
        "    while True: circuit.probability({'Rain': 'no'})",
        "threading.Thread(target=ask, daemon=True).start()",
        "time.sleep(0.05)",
    )


def test_a_forked_child_starts_no_thread_on_its_parents_locks():
    run_script(
        "circuit = fulldo.compile(sys.argv[1])",
        "rows = circuit.sample_array(20_000)",
        "for _ in range(300):",
        "    expected = circuit.probability(rows).sum()",
        "    if (child := os.fork()) == 0:",
        "        same = fulldo.compile(sys.argv[1]).probability(rows).sum() == expected",
        "        os._exit(0 if same else 1)",
        "    assert os.waitpid(child, 0)[1] == 0",
    )
