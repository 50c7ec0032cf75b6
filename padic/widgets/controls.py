"""The form's single controls, such as a row for each way to answer a question."""

from collections.abc import Callable
from contextlib import suppress
from html import escape
from typing import Any

import ipywidgets

from padic.inquiry import Inquiry
from padic.io.reading import QUESTIONS
from padic.io.words import column_name
from padic.network import EDGE_KINDS

WRAP = {"flex_flow": "row wrap", "align_items": "center"}
STYLE = """<style>
.padic-live .jp-RenderedHTMLCommon :is(td, th) { text-align: left; max-width: 40em }
.padic-live .jp-RenderedHTMLCommon table { margin-left: 0; table-layout: auto }
</style>"""
_COLUMNS = {  # What to call the columns, by the kind of table.
    "edge list": {"source": "One", "target": "The other"},
    "line list": {"source": "Infector", "target": "Case"},
    None: {"source": "Member", "target": "Linked to", "group": "Group", "weight": "Column"},
}
_WHOLE_NUMBERS = {"smallest": "Listed from this size up", "nodes": "Members in total"}


class Choice(ipywidgets.HBox):  # type: ignore[misc]
    """One way to answer a question: a button, its words, and a control for each open value."""

    def __init__(
        self,
        words: str,
        options: dict[str, Any],
        controls: dict[str, Any],
        edited: Callable[[Choice], None],
        chosen: Callable[[Choice], None],
    ) -> None:
        self.words, self.options, self.controls = words, options, controls
        for control in controls.values():
            control.observe(lambda _: edited(self), names="value")
        parts = [
            button("Choose", lambda: chosen(self), tooltip=words),
            ipywidgets.HTML(f"{escape(words)}&ensp;"),
            ipywidgets.HBox(list(controls.values())),
        ]
        super().__init__(parts, layout=WRAP)

    def answers(self) -> dict[str, Any]:
        """Return the options as the controls show them."""
        values = {name: control.value for name, control in self.controls.items()}
        if any(value in (None, "") for value in values.values()):
            raise ValueError(f"Fill in every box of: {self.words}.")
        return self.options | {k: [x] if k == "missing" else x for k, x in values.items()}


def control_for(
    option: str, inquiry: Inquiry, kind: str | None = None, suggests: bool = True
) -> Any:
    """Return a control that shows an option's present value. A menu `suggests` one, or is blank."""
    look: dict[str, Any] = {"layout": {"width": "auto"}, "style": {"description_width": "initial"}}
    value = inquiry.answers.get(option)
    if option == "groups":
        names, tested = list[str](), tuple[str, ...]()
        with suppress(ValueError):
            names, tested = list(inquiry.attributes), inquiry.groups
        return ipywidgets.SelectMultiple(
            options=names, value=tested, rows=min(6, len(names) + 1), **look
        )
    if option in _WHOLE_NUMBERS:
        return ipywidgets.IntText(
            value or 0, description=_WHOLE_NUMBERS[option], continuous_update=True, **look
        )
    if option in ("threshold", "max_distance", "R"):
        number = inquiry.R if option == "R" else value or 0
        return ipywidgets.FloatText(number, continuous_update=True, **look)
    if option in ("missing", "cuts"):
        return ipywidgets.Text(value if isinstance(value, str) else "", **look)
    entries = _entries(option, inquiry)
    menu = ipywidgets.Dropdown(options=entries, description=_COLUMNS[kind].get(option, ""), **look)
    values = [each for _, each in entries]
    if value in values and value is not False and kind in (None, inquiry.answers.get("kind")):
        menu.value = value
    elif suggests and entries:
        menu.index = min({"source": 0, "weight": 2}.get(option, 1), len(entries) - 1)
    else:
        menu.index = None
    return menu


def _entries(option: str, inquiry: Inquiry) -> list[tuple[str, Any]]:
    if option == "encoding":
        return [(words, x["encoding"]) for words, x in QUESTIONS["encoding"]["choices"].items()]
    if option == "edge_kind":
        return [(kind, kind) for kind in EDGE_KINDS]
    columns = inquiry.listing[0]
    return [(column_name(x), column_name(x) if option == "onset" else x) for x in columns]


def put(box: Any, children: list[Any]) -> None:
    """Replace a box's children. Both the kernel and the page keep a widget until it is closed."""
    replaced, box.children = box.children, list(map(without_null, children))
    for widget in replaced:
        close(widget)


def without_null(widget: Any) -> Any:
    """Give a widget and its children an empty tooltip, where they would show "null"."""
    widget.tooltip = widget.tooltip or ""
    for child in getattr(widget, "children", ()):
        without_null(child)
    return widget


def close(widget: Any) -> None:
    """Close a widget with all its parts."""
    parts = (
        *getattr(widget, "children", ()),
        *(getattr(widget, x, None) for x in ("layout", "style")),
    )
    widget.close()
    for part in filter(None, parts):
        close(part)


def html(text: str = "") -> Any:
    """Return a box for HTML in the notebook's own style."""
    box = ipywidgets.HTML(text, layout={"width": "99%", "padding": "0"})
    return box.add_class("jp-RenderedHTMLCommon")


def button(label: str, press: Callable[[], object], **look: Any) -> Any:
    """Return a button that calls `press`."""
    look = {"tooltip": label, "layout": {"width": "max-content"}} | look
    made = ipywidgets.Button(description=label, **look)
    made.on_click(lambda _: press())
    return made
