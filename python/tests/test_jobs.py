"""A long job beside the rest of the interpreter: threads, signals, forks and progress."""

import multiprocessing
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import antipodes

# It would take minutes, so each test ends it.
LONG_JOB = {"engine": "dense", "symmetry": False, "threads": 1}


class Stop(Exception):
    pass


def test_other_threads_run_and_ctrl_c_stops_a_search():
    has_begun = threading.Event()
    reports = []

    def watch(progress):
        reports.append(progress)
        has_begun.set()

    def interrupt():
        has_begun.wait()
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        antipodes.analyze("pancake:12", progress=watch, **LONG_JOB)
    assert reports[-1].done < reports[-1].total
    assert antipodes.analyze("pancake:4").counts == [1, 3, 6, 11, 3]


def test_an_exception_of_a_progress_function_stops_a_search():
    def stop(progress):
        raise Stop(progress.unit)

    with pytest.raises(Stop, match="states"):
        antipodes.search("pancake:12", progress=stop, **LONG_JOB)


def test_a_table_works_after_an_interrupted_verification(lrx):
    table = antipodes.search(lrx)
    with pytest.raises(KeyboardInterrupt):
        table.verify(lambda state: signal.raise_signal(signal.SIGINT))
    assert table.distances([[1, 0, 2, 3]]).tolist() == [1]


def test_stopping_one_call_on_a_table_leaves_those_of_other_threads():
    main_thread = threading.current_thread()
    is_armed = False

    def stop_the_main_thread(progress):
        if is_armed and threading.current_thread() is main_thread:
            raise Stop

    table = antipodes.search("pancake:7", progress=stop_the_main_thread)
    states = numpy.tile(numpy.arange(1, 8), (1_000_000, 1))
    is_armed = True
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(table.distances, states)
        with pytest.raises(Stop):
            table.distances(states)
        assert not other.result().any()


def test_stopping_a_call_leaves_the_verification_of_another_thread():
    has_begun = threading.Event()
    has_stopped = threading.Event()

    def stop_the_main_thread(progress):
        if has_begun.is_set() and threading.current_thread() is threading.main_thread():
            raise Stop

    def solver(state):
        has_begun.set()
        while not has_stopped.is_set():
            table.solve(state)
        return table.distance(state)

    table = antipodes.search("pancake:7", progress=stop_the_main_thread)
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(table.verify, solver)
        has_begun.wait()
        try:
            with pytest.raises(Stop):
                table.distances(numpy.tile(numpy.arange(1, 8), (300_000, 1)))
        finally:
            has_stopped.set()
        assert other.result() is None


def test_a_table_can_be_used_from_within_its_own_call():
    waiting = []
    found = []

    def look_up(progress):
        if waiting:
            found.extend(table.distances(waiting.pop()))

    table = antipodes.search("pancake:3", progress=look_up)
    waiting.append([[2, 1, 3]])
    table.distances([[1, 2, 3]] * 100_000)
    assert found == [1]


def total_of(puzzle):
    return antipodes.analyze(puzzle).total


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_forked_process_can_search():
    assert total_of("pancake:9") == 362_880
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(total_of, ["pancake:9"]).get(timeout=120) == 362_880


def test_progress_is_a_line_when_asked_for_and_else_silent(capsys):
    antipodes.analyze("pancake:8")
    assert capsys.readouterr() == ("", "")
    antipodes.analyze("pancake:8", progress=True)
    assert " of " in capsys.readouterr().err


def test_progress_is_a_bar_in_a_notebook():
    shell = InteractiveShell.instance()
    shell.kernel = object()
    try:
        with capture_output() as captured:
            antipodes.analyze("pancake:8", progress=True)
    finally:
        InteractiveShell.clear_instance()
    assert captured.outputs[0].data["text/html"].startswith("<progress")
    assert captured.outputs[-1].data["text/html"] == ""


def test_solve_takes_a_time_limit_and_guides(tmp_path):
    stack = [9, 3, 14, 6, 1, 12, 16, 7, 10, 2, 13, 5, 15, 8, 4, 11]
    with pytest.raises(antipodes.TooFarError, match="stopped at distance"):
        antipodes.solve("pancake:16", stack, time_limit=0.05)
    guide = tmp_path / "top.table"
    antipodes.search("pancake:16", goal="1 2 3 ?*13").save(guide)
    near = antipodes.Puzzle("pancake:16").apply("F7 F16 F3 F11 F5 F13 F9")
    assert len(antipodes.solve("pancake:16", near, guide=guide, guide_dir=tmp_path / "kept")) == 7
    with pytest.raises(antipodes.InputError, match=r"top\.table"):
        antipodes.solve("pancake:15", list(range(1, 16)), guide=[guide])
