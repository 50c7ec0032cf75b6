"""An assessment in plain words. Every sentence is made here, from the result's fields."""

import math
from typing import Any

import numpy as np

from padic.estimates import LEVEL
from padic.groups.found import Groups
from padic.groups.weights import WEIGHTS
from padic.inference.chain_fit import ChainFit, assumed, estimates, remarks
from padic.inference.chance import SizeNull
from padic.inference.evidence import Evidence
from padic.inference.graph_test import RANDOM_WEIGHTS, Contrast, Rewired
from padic.inference.observation import FRAGMENTS, Observation
from padic.network import MAX_REPEATED_CASES
from padic.shown import counted, listed

COUNTS = {  # The fields of `Rewired`: what each counts, and what an excess of it shows.
    "triangles": ("Triangles of linked members", "it has more triangles"),
    "cycles": ("Loops of three or four members", "it has more short loops"),
    "outside": ("Members of the second to fifth clusters", "it falls into more big clusters"),
}
SHOWN_SIZES = 3


def finding(result: Evidence) -> str:
    """Return the answer in one sentence."""
    if result.outcome == "untestable":
        return f"These data cannot tell chance from groups: {_why_untestable(result.seen)}."
    subject = "These clusters" if result.by_sizes else "This network"
    if result.outcome == "chance":
        claim, reason = "could be chance", _why_chance(result)
    elif result.by_sizes:
        claim, reason = "are more than chance", "no ordinary explanation gives them"
    elif result.rewired and not result.groups:
        claim = "is more than chance"
        reason = f"{COUNTS[result.rewired.excess][1]} than random links give"
    elif _are_mostly_grouped(result.groups):
        claim, reason = "is more than chance", "its members fall into groups"
    else:
        claim, reason = (
            "is more than chance",
            "some members stick together, but most are in no group",
        )
    if result.close:
        claim += ", though it is a close call"
    return f"{subject} {claim}: {reason}."


def paragraphs(result: Evidence, chains: ChainFit | str | None) -> list[str]:
    """Return the finding, what it rests on, any R and k or why not, and what it does not show."""
    if result.outcome == "untestable":
        basis, limits = [*_seen(result), *_what_would_help(result.seen)], []
    else:
        basis = [*_seen(result), *_groups(result.groups), *_weights(result), *_tests(result)]
        limits = _limits(result)
    parts = [[finding(result)], basis, _outbreak(chains), limits]
    return [" ".join(sentences) for sentences in parts if sentences]


def _are_mostly_grouped(groups: Groups | None) -> bool:
    return bool(groups and np.mean(groups.levels[0] > 0) >= 0.5)


def _why_untestable(seen: Observation) -> str:
    if seen.fragments:
        return FRAGMENTS
    if seen.sizes[0] == 1:
        return "nothing is linked"
    if seen.has_cycles:
        return "no other network gives each member as many links"
    if seen.edges:
        return "there is only one cluster, and it is a tree, or nearly"
    return "there is only one cluster"


def _why_chance(result: Evidence) -> str:
    if result.rewired and _is_excess(result.rewired.triangles):
        return "its links bunch too little to rule out random ones"
    if result.rewired:
        return "it has no more triangles than random links give"
    if of_sizes := [null for null in result.remaining if isinstance(null, SizeNull)]:
        return min(of_sizes, key=lambda null: null.precedence).reason
    if RANDOM_WEIGHTS in result.nulls:
        return "its weights show no groups"
    return "it shows no clearer groups than pure noise does"


def _seen(result: Evidence) -> list[str]:
    seen = result.seen
    members, clusters = counted(seen.n, "member"), counted(len(seen.sizes), "cluster")
    sizes = listed([f"{size:,}" for size in seen.sizes[:SHOWN_SIZES]])
    if seen.evidence == "largest sizes":
        return [f"Seen: the largest {clusters} among {members}, led by {sizes}."]
    if not result.by_sizes and result.tests:
        kind = "similarities" if seen.edge_kind == "correlations" else "contacts"
        return [f"Seen: {members} with {counted(seen.edges or 0, 'link')}, taken as {kind}."]
    if len(seen.sizes) == 1 or seen.sizes[0] == 1:
        return [f"Seen: {members}, in {clusters}."]
    sentences = [f"Seen: {members} in {clusters}, led by {sizes}."]
    if seen.note:
        sentences.append(seen.note)
    elif seen.edges and not seen.has_cycles:
        sentences.append("The links form trees, or nearly, so they count as transmission.")
    return sentences


def _groups(groups: Groups | None) -> list[str]:
    if not groups:
        return []
    coarsest, *finer = map(_sized, groups.levels)
    text = f"There {'is' if groups.levels[0].max() == 1 else 'are'} {coarsest}"
    if len(finer) == 1:
        text += f", with {finer[0]} inside"
    elif finer:
        text += f", and {len(finer)} finer levels, down to {finer[-1]}"
    if loose := np.count_nonzero(groups.levels[0] == 0):
        return [f"{text}.", f"Linked members that fit no group: {loose:,}."]
    return [f"{text}."]


def _sized(level: Any) -> str:
    sizes = np.bincount(level)[1:]
    span = " to ".join(f"{size:,}" for size in sorted({sizes.min(), sizes.max()}))
    return f"{counted(len(sizes), 'group')} of {span} members"


def _weights(result: Evidence) -> list[str]:
    if not result.seen.has_weights:
        return []
    if result.groups:
        return [WEIGHTS[result.groups.weights]]
    return ["The weights gave no evidence of groups, and were left aside."]


def _tests(result: Evidence) -> list[str]:
    if result.p_value_is_bound:
        return [
            "The groups keep so much inside that the p-value is below "
            f"{_rounded_up(result.p_value)}: chance would give such groups less often than that."
        ]
    if result.rewired:
        sentences = _counts(result.rewired, result.outcome)
    elif RANDOM_WEIGHTS in result.nulls:
        return [f"The network was held against {RANDOM_WEIGHTS.wording}."]
    elif result.by_sizes:
        ruled_out = [null for null in result.nulls if null not in result.remaining]
        lists = {"Ruled out": ruled_out, "Still possible": result.remaining}
        sentences = [
            f"{k}: {'; '.join(x.wording for x in own)}." for k, own in lists.items() if own
        ]
    else:
        sentences = [f"The network was held against {result.nulls[0].wording}."]
    meaning = "how often chance gives data that stand out this much"
    sentences.append(f"The p-value is {_p_value(result.p_value)}: {meaning}.")
    return [*sentences, f"We rule chance out at {LEVEL} or less."]


def _counts(rewired: Rewired, outcome: str) -> list[str]:
    names = ["triangles"]
    if outcome != "chance" and rewired.excess != "triangles":
        names.append(rewired.excess)
    elif outcome == "chance" and _is_excess(rewired.triangles):
        names.append("cycles")
    counts = [f"{COUNTS[name][0]}: {_contrast(getattr(rewired, name))}." for name in names]
    return [f"Chance here means {rewired.null.wording}.", *counts]


def _is_excess(contrast: Contrast) -> bool:
    return contrast.seen > contrast.expected.value


def _contrast(contrast: Contrast) -> str:
    mean, error = contrast.expected
    places = 2 if error < 0.05 else 1 if error < 0.5 else 0  # One digit of the error, or so.
    expected = f"{mean:,.{places}f} ± {max(error, 0.01):,.{places}f}"
    return f"{contrast.seen:,}, against {expected} on average by chance"


def _p_value(p_value: float) -> str:
    """Two digits, or as many as it takes to show which side of the level it is on."""
    places = max(2, 1 - math.floor(math.log10(p_value)))
    while round(p_value, places) == LEVEL < p_value:
        places += 1
    return f"{p_value:.{places}f}".rstrip("0").rstrip(".")


def _rounded_up(bound: float) -> str:
    return f"{math.ceil(round(1000 * bound, 6)) / 1000:g}"


def _outbreak(fit: ChainFit | str | None) -> list[str]:
    if fit is None:
        return []
    if isinstance(fit, str):
        return [f"R was not estimated: {fit}."]
    assumptions = [] if math.isnan(fit.R.value) else [assumed(fit)]
    return [
        "If this is an outbreak, the following holds.",
        *estimates(fit),
        *assumptions,
        *remarks(fit),
    ]


def _limits(result: Evidence) -> list[str]:
    if result.by_sizes:
        return _limits_of_sizes(result)
    if result.outcome == "chance":
        return [(result.rewired.null if result.rewired else result.nulls[0]).caveat]
    if result.seen.edge_kind == "correlations":
        sentences = [
            "Profiles that share one extreme measurement form groups too, so this holds only if "
            "skewed values were first turned into ranks or logarithms."
        ]
    elif _are_mostly_grouped(result.groups):
        sentences = ["Nearness and shared events make groups too, so these prove no cause."]
    else:
        sentences = [] if result.groups else ["No clear groups stand out."]
        sentences.append(
            "The ordinary causes of extra triangles are that friends of friends meet, that those "
            "who are near each other link, and that members with like numbers of links join each "
            "other."
        )
    if result.rewired and result.seen.spare_edges < MAX_REPEATED_CASES * (result.seen.edges or 0):
        sentences.append("If the links say who infected whom, this verdict does not hold.")
    return sentences


def _limits_of_sizes(result: Evidence) -> list[str]:
    seen = result.seen
    if result.outcome == "structure":
        sentences = ["Groups such as households can give such sizes, but this shows no cause."]
    elif seen.evidence == "largest sizes":
        sentences = ["A few sizes can hardly ever show groups, even where there are some."]
    else:
        sentences = ["Cluster sizes seldom show groups, even where there are some."]
    if not seen.singles_counted:
        sentences.append(f"The test takes every cluster of {seen.smallest} or more to be listed.")
        if seen.sizes[-1] > seen.smallest and result.outcome == "structure":
            sentences.append("If small ones were left out, this verdict does not hold.")
    return sentences + _what_would_help(seen)


def _what_would_help(seen: Observation) -> list[str]:
    if seen.fragments:
        return ["A row for each infector would help."]
    if seen.has_cycles:
        return []
    return ["A record of all contacts between the members would show more."]
