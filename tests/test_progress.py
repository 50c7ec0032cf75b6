import threading
import time

import numba
import pytest

import padic
from padic import progress
from padic.engine.pool import Pool


def test_only_long_work_shows_a_bar(monkeypatch, capsys):
    monkeypatch.delenv("TQDM_DISABLE")
    monkeypatch.setattr(progress, "PATIENCE", 60)
    assert list(Pool(1).map(abs, [-1, -2], "Counting")) == [1, 2]
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "PATIENCE", 0.01)
    list(Pool(1).map(time.sleep, [0.15] * 2, "Counting"))
    assert "1/2" in capsys.readouterr().err


def test_a_listener_hears_short_work_too_and_only_within_its_block():
    heard = []
    with progress.reporting(lambda *step: heard.append(step)):
        list(Pool(1).map(abs, [-1, -2], "Counting"))
    list(Pool(1).map(abs, [-1], "Unheard"))
    assert list(dict.fromkeys(heard)) == [("Counting", 0), ("Counting", 0.5), ("Counting", 1)]


def test_a_listener_that_raises_ends_the_work_and_its_threads():
    def stop(_label, fraction):
        if fraction:
            raise InterruptedError

    with progress.reporting(stop), pytest.raises(InterruptedError):
        padic.ER(10_000, 1e-4).largest_components(10**7, k=1)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("padic")]


@pytest.mark.parametrize(("module", "notices"), [(None, 0), ("other", 0), ("padic.engine", 1)])
def test_only_our_own_compilations_are_announced(module, notices):
    def double(x):
        return 2 * x

    double.__module__, heard = module, []
    with progress.reporting(lambda *step: heard.append(step)):
        assert numba.njit(double)(2) == 4
    assert heard == [("Compiling, on first use only", None)] * notices
