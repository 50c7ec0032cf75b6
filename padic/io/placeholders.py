"""The words that people and programs write for a value that is not known."""

import re

_UNKNOWN = re.compile(
    r"(na|nan|nat|nil|null|none|nobody|noone|missing(data)?|blank|empty|unk|others?|tbd|pending"
    r"|un(known|kown|clear|determined|identified|linked|assigned|specified|traced|sure).*"
    r"|not(known|available|applicable|identified|recorded|reported|found|stated|specified)"
    r"|not(traced|assigned|linked|determined)|sporadic|unclustered"
    r"|no(data|source|contact|link|infector|group|cluster)"
    r"|dontknow|underinvestigation|sourceunknown"
    r"|unbekannt|inconnue?|desconocid[oa]|desconhecid[oa]|onbekend|不明|不详|未知|无"
    r"|#n/a|#ref!|#value!|#name|#div/0!|n/[adk]|<na>|\\n)?"
)


def is_unknown(value: object) -> bool:
    """Tell whether a value stands for "not known", and so must not gather vertices.

    >>> [is_unknown(value) for value in (None, "N/A", "Not known", -1, 0, "North")]
    [True, True, True, True, False, False]
    """
    text = str(value).casefold()
    code = re.fullmatch(r"-(1|9+)(\.0)?", text)
    return bool(code or _UNKNOWN.fullmatch(re.sub(r"[\s_.?'()\[\]\-–—]", "", text)))
