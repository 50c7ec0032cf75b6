"""The statistic for sizes: a small neural network that tells hierarchies from each kind of chance.

It is trained on draws with a fixed key, so it is one function for each n and kind of record.
How it was trained bears on a test's power, never on its validity: chance is simulated afresh.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Floats
from padic.estimates import LEVEL
from padic.inference.summary import Summary

# These were tuned for the power at n = 136, within a few seconds of training.
LEARNING_RATES = (0.01, 0.01, 0.006, 0.004, 0.003, 0.002, 0.001, 0.0005, 0.0002, 0.0001)
OTHER_NULLS_WEIGHT = 0.02  # The weight of the other kinds of chance, beside the hierarchies' 1.
HIDDEN = (48, 24)
ROWS, BATCH = 100_000, 512  # Of one epoch, and of one step.
HIERARCHY_ROWS = 40_000  # The kinds of chance share the rest evenly.
SCALING_DRAWS, LEAST_SPREAD = 8, 0.1  # Features are standardised on so many draws of each setting.
CHECKED_ROWS, LEAST_ALARMS = 25_000, 0.02  # For the weights of the settings, of which none gets 0.


@dataclass(frozen=True, eq=False)
class Classifier:
    """Gives each row, for each kind of chance, the log odds that something else made it."""

    summary: Summary
    centre: Floats
    spread: Floats
    layers: tuple[tuple[Floats, Floats], ...] = ()

    @classmethod
    def train(
        cls,
        summary: Summary,
        hierarchies: NDArray[Any],
        nulls: Sequence[NDArray[Any]],
        advance: Callable[[int], object],
    ) -> Classifier:
        """Train on each family's rows, which are shaped (settings, draws, width); report epochs."""
        from sklearn.neural_network import MLPClassifier

        drawn, rng = [hierarchies, *nulls], np.random.default_rng(0)
        raw = _features(
            summary, np.vstack([np.concatenate(rows[:, :SCALING_DRAWS]) for rows in drawn])
        )
        trained = cls(summary, raw.mean(axis=0), raw.std(axis=0) + LEAST_SPREAD)
        network = MLPClassifier(HIDDEN, max_iter=1, warm_start=True, random_state=0)
        weights = [np.ones(len(rows)) for rows in drawn]
        counts = [HIERARCHY_ROWS] + [(ROWS - HIERARCHY_ROWS) // len(nulls) for _ in nulls]
        labels = np.repeat(range(len(drawn)), counts)
        for epoch, rate in enumerate(LEARNING_RATES):
            advance(epoch)
            picked = [
                rows[
                    rng.choice(len(w), count, p=w / w.sum()), rng.integers(len(rows[0]), size=count)
                ]
                for rows, w, count in zip(drawn, weights, counts, strict=True)
            ]
            network.set_params(learning_rate_init=rate, batch_size=BATCH)
            _one_epoch(network, trained._scaled(np.vstack(picked)), labels)
            layers = tuple(zip(network.coefs_, network.intercepts_, strict=True))
            trained = replace(trained, layers=layers)
            # The worst setting decides the p-value, so the next epoch weights those more.
            # A few sizes say too little about the setting for that to help.
            for place, rows in enumerate(nulls if len(summary.bins) > 1 else ()):
                scores = trained(rows[:, : CHECKED_ROWS // len(rows)])[..., place]
                alarms = (scores >= np.quantile(scores, 1 - LEVEL, axis=1).max()).mean(axis=1)
                weights[1 + place] *= (alarms + LEAST_ALARMS) ** 0.5
        return trained

    def __call__(self, rows: NDArray[Any]) -> Floats:
        """Score rows of any leading shape; the last axis then runs over the kinds of chance."""
        values = self._scaled(rows.reshape(-1, rows.shape[-1]))
        for depth, (weights, offsets) in enumerate(self.layers):
            values = (np.maximum(values, 0, out=values) if depth else values) @ weights
            values += offsets
        if values.shape[1] == 1:  # With two classes, scikit-learn gives the second's log odds.
            return -values.reshape(*rows.shape[:-1], 1)
        logs = np.ascontiguousarray(values.T)
        logs -= logs.max(axis=0)
        mixture = np.exp(logs[0]) + OTHER_NULLS_WEIGHT * np.exp(logs[1:]).sum(axis=0)
        return np.asarray(np.log(mixture) - logs[1:]).T.reshape(*rows.shape[:-1], -1)

    def _scaled(self, rows: NDArray[Any]) -> Floats:
        return np.asarray((_features(self.summary, rows) - self.centre) / self.spread)


def _one_epoch(network: Any, features: Floats, labels: NDArray[np.int64]) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Stochastic Optimizer: Maximum iterations")
        # scikit-learn turns an interrupt into this warning, and would carry on half trained.
        warnings.filterwarnings("error", "Training interrupted by user")
        try:
            network.fit(features, labels)
        except UserWarning as warning:
            raise warning.__context__ or warning from None


def _features(summary: Summary, rows: NDArray[Any]) -> Floats:
    return np.concatenate([summary.stabilised(rows), np.log1p(summary.largest(rows))], axis=-1)
