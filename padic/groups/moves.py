"""Moving single vertices among the groups of a tree, and how sure each one's place is."""

import math
from typing import Any, NamedTuple

import numpy as np

from padic.adjacency import Floats, Ints
from padic.engine.compiling import kernel, step
from padic.engine.pool import stop_flag
from padic.engine.random import Word, uniform
from padic.groups.dendrogram import Nesting
from padic.groups.louvain import Weighted

PSEUDOCOUNT = 0.1  # Added to each size, so that a group may empty and fill again.
BURN_IN, SWEEPS = 20, 200  # Of the sweeps that measure confidence.
NEGLIGIBLE = 10  # A group that is so many nats less likely than the best is never drawn.


class _State(NamedTuple):
    """A tree while its vertices move. `rises` and `penalties` compare a node with its parent."""

    leaves: Ints
    parents: Ints
    sizes: Floats
    log_sizes: Floats
    degrees: Floats
    rises: Floats  # Of the log rate.
    penalties: Floats  # Of the rate, per unit of degree.
    links: Floats  # These hold for the vertex in hand: its links into a node,
    gains: Floats  # the log-likelihood of being in it,
    marks: Ints  # and whether the node is among those `touched`.
    touched: Ints
    near: Ints


def move(graph: Weighted, tree: Nesting, temperatures: tuple[float, ...], key: Any) -> Ints:
    """With the rates fixed, draw each vertex's group among its neighbours', once a temperature.

    This is Gibbs sampling with annealing; at temperature 0 the likeliest group is taken.
    """
    state, word = _state_of(tree), np.uint64(key)
    for temperature in temperatures:
        stop_flag()
        word = np.uint64(_sweep(graph, state, temperature, False, word))
    return state.leaves


def confidence(graph: Weighted, tree: Nesting, homes: Ints, key: int) -> Floats:
    """Return the share of the time that each vertex spends under a node, its home, as all move."""
    state, word = _state_of(tree), np.uint64(key)
    first, last = _spans(tree.parents)
    low, high, hits = first[homes], last[homes], np.zeros(len(homes))
    for sweep in range(BURN_IN + SWEEPS):
        stop_flag()
        word = np.uint64(_sweep(graph, state, 1.0, True, word))
        if sweep >= BURN_IN:
            places = first[state.leaves]
            hits += (low <= places) & (places <= high)
    return hits / SWEEPS


def _spans(parents: Ints) -> tuple[Ints, Ints]:
    """Each node's place in a walk down the tree, and the last place within it."""
    sizes, first, free = np.ones((3, len(parents)), np.int32)
    for node in range(len(parents) - 1, 0, -1):
        sizes[parents[node]] += sizes[node]
    for node in range(1, len(parents)):
        first[node] = first[parents[node]] + free[parents[node]]
        free[parents[node]] += sizes[node]
    return first, first + sizes - 1


def _state_of(tree: Nesting) -> _State:
    rates, parents, count = tree.rates, tree.parents, len(tree.parents)
    return _State(
        tree.leaves.copy(),
        parents,
        tree.sizes.copy(),
        np.log(tree.sizes + PSEUDOCOUNT),
        tree.degrees.copy(),
        np.log(rates / rates[parents]),
        (rates - rates[parents]) / tree.degrees[0],
        *np.zeros((2, count)),
        *np.zeros((3, count + 1), np.int32),
    )


@kernel
def _sweep(graph: Weighted, state: _State, temperature: float, roams: bool, word: Word) -> Word:
    """If a vertex `roams`, it may also join a group in which it has no link.

    One such group stands for them all: its own if it is one, and else that of a random vertex
    (Neal 2000, algorithm 8). So the time does not grow with the number of groups.
    """
    gains, near, n = state.gains, state.near, len(graph.degrees)
    for vertex in range(n):
        own, degree = state.leaves[vertex], graph.degrees[vertex]
        found, stranger = _neighbouring(graph, state, vertex), -1
        if roams and state.links[own] == 0:
            stranger = own
        elif roams:
            word, u = uniform(word)
            drawn = state.leaves[np.int64(u * (n - 1) + vertex + 1) % n]
            if state.links[drawn] == 0:
                near[found] = stranger = drawn
                found += 1
        if found == 1:
            state.links[own] = 0
            continue
        _shift(state, own, -1.0, degree)
        best = _log_likelihoods(state, found, degree)
        if stranger >= 0:
            gains[stranger] += math.log(n - 1) - state.log_sizes[stranger]
            best = stranger if gains[stranger] > gains[best] else best
        if temperature > 0:
            top, total = gains[best], 0.0
            for place in range(found):  # Reservoir sampling.
                if gains[near[place]] > top - NEGLIGIBLE:
                    weight = math.exp((gains[near[place]] - top) / temperature)
                    word, u = uniform(word)
                    total += weight
                    if u * total < weight:
                        best = near[place]
        state.leaves[vertex] = best
        _shift(state, best, 1.0, degree)
    return word


@step
def _neighbouring(graph: Weighted, state: _State, vertex: int) -> int:
    """List a vertex's own group and its neighbours', and count its links into each."""
    own, found = state.leaves[vertex], 1
    state.near[0] = own
    for at in range(graph.indptr[vertex], graph.indptr[vertex + 1]):
        leaf = np.uint32(state.leaves[np.uint32(graph.indices[np.uint32(at)])])
        state.near[np.uint32(found)] = leaf
        if (state.links[leaf] == 0) & (leaf != own):
            found += 1
        state.links[leaf] += graph.weights[np.uint32(at)]
    return found


@step
def _log_likelihoods(state: _State, found: int, degree: float) -> Any:
    """Fill in the `gains` of the groups that are `near`, and return the likeliest of them.

    A group's log-likelihood is a sum along its path from the root, and the log of its size.
    """
    parents, links, gains, touched = state.parents, state.links, state.gains, state.touched
    first = len(touched)
    for place in range(found):  # Listed so that a child comes before its parent.
        node, length = state.near[place], 0
        while node > 0 and not state.marks[node]:
            state.marks[node], node, length = 1, parents[node], length + 1
        node, first = state.near[place], first - length
        for at in range(first, first + length):
            touched[at], node = node, parents[node]
    for at in range(first, len(touched)):
        links[parents[touched[at]]] += links[touched[at]]
    for at in range(len(touched) - 1, first - 1, -1):
        node = touched[at]
        penalty = degree * state.degrees[node] * state.penalties[node]
        gains[node] = gains[parents[node]] + links[node] * state.rises[node] - penalty
        links[node] = state.marks[node] = 0
    best = state.near[0]
    for place in range(found):
        leaf = state.near[place]
        gains[leaf] += state.log_sizes[leaf]
        if gains[leaf] > gains[best]:
            best = leaf
    return best


@step
def _shift(state: _State, leaf: int, sign: float, degree: float) -> None:
    """Take a vertex out of a group, or put it in."""
    state.sizes[leaf] += sign
    state.log_sizes[leaf] = math.log(state.sizes[leaf] + PSEUDOCOUNT)
    while leaf > 0:
        state.degrees[leaf] += sign * degree
        leaf = state.parents[leaf]
