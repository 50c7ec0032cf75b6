"""A real Dask cluster of two worker processes gives the local results, bit for bit."""

import functools
import os
import pickle
from concurrent.futures import Executor, ThreadPoolExecutor

import numpy as np
import pytest
from distributed import Client, LocalCluster

import padic
from padic import progress
from padic.inference import size_test

pytestmark = pytest.mark.usefixtures("small_budgets")

SEEN = padic.Observation(60, [19, 9, 6])


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        with Client(cluster) as client:
            yield client


class Watched(Executor):
    """Passes tasks on, and calls `hook` with each future."""

    def __init__(self, executor, hook):
        self.executor, self.hook = executor, hook

    def submit(self, *arguments):
        future = self.executor.submit(*arguments)
        self.hook(future)
        return future


def test_a_fit(client):
    local = padic.fit(SEEN, padic.Achlioptas, seed=1)
    remote = padic.fit(SEEN, padic.Achlioptas, seed=1, executor=client.get_executor())
    assert (local.model, local.score) == (remote.model, remote.score)
    assert np.array_equal(local.curve, remote.curve)


def test_an_assessment(client):
    def afresh(seen, **where):
        size_test.size_test.cache_clear()
        size_test.train.cache_clear()
        return padic.assess(seen, seed=1, **where)

    for seen in (padic.Observation(24, [9, 6, 3]), padic.datasets.network("karate")):
        local, remote = afresh(seen, workers=1), afresh(seen, executor=client.get_executor())
        assert (local.tests, local.rewired) == (remote.tests, remote.rewired)
    assert (
        local.compare().to_frame().equals(remote.compare(executor=client.get_executor()).to_frame())
    )


def test_found_groups(client):
    graph = padic.PARG("4.30_31", p=0.05).graph(seed=1)
    remote = padic.find_groups(graph, seed=1, executor=client.get_executor())
    assert remote.partitions == padic.find_groups(graph, seed=1).partitions != ()


def test_outbreaks(client):
    club = padic.datasets.network("karate")
    run = functools.partial(padic.simulate_outbreaks, club, [1, 2], groups="club", seed=1)
    local, remote = run(workers=1), run(executor=client.get_executor())
    assert local.to_frame().equals(remote.to_frame()) and local.sizes.equals(remote.sizes)
    assert local.removals.equals(remote.removals)


def test_a_sweep_survives_the_loss_of_a_worker(client):
    model, densities, futures = padic.PARG("11.148_521", 0), [0.0005, 0.001], []
    before = client.run(os.getpid)

    def kill_midway(future):
        futures.append(future)
        if len(futures) == 20:
            futures[3].result()
            os.kill(min(before.values()), 9)

    executor = Watched(client.get_executor(), kill_midway)
    remote = model.sweep(densities, 100_000, seed=1, executor=executor)
    assert np.array_equal(remote, model.sweep(densities, 100_000, seed=1))
    assert min(before.values()) not in client.run(os.getpid).values()


def test_a_fits_workers_send_back_reductions():
    futures = []
    with ThreadPoolExecutor(2) as threads:
        padic.fit(SEEN, padic.ER, seed=1, executor=Watched(threads, futures.append))
    assert 0 < max(len(pickle.dumps(future.result())) for future in futures) < 3000


def test_a_rerun_just_after_an_interrupt(client):
    def interrupt(label, done):
        if done:
            raise KeyboardInterrupt

    draw = functools.partial(padic.ER(500, 0.003).largest_components, 4000, seed=1)
    local = draw()
    for _ in range(8):
        with pytest.raises(KeyboardInterrupt), progress.reporting(interrupt):
            draw(executor=client.get_executor())
        assert np.array_equal(draw(executor=client.get_executor()), local)
