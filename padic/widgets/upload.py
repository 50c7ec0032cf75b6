"""The form's controls. What it asks and computes is in `padic.inquiry`."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from html import escape
from typing import Any

import ipywidgets
import traitlets

from padic.inference.assess import Assessment
from padic.inference.observation import Observation
from padic.inquiry import Answer, Inquiry, Upload
from padic.io.reading import QUESTIONS, UnclearFile, question
from padic.io.words import column_name
from padic.network import EDGE_KINDS
from padic.plots import report
from padic.progress import reporting
from padic.widgets.downloads import Downloads
from padic.widgets.explorer import Explorer, in_place, show_with_still

_SURE_TO_ARRIVE = 10**7  # Bytes.
_COLUMNS = {  # What to call the columns, by the kind of table.
    "edge list": {"source": "One", "target": "The other"},
    "line list": {"source": "Infector", "target": "Case"},
    None: {"source": "Member", "target": "Linked to", "group": "Group", "weight": "Column"},
}
_WRAP = {"flex_flow": "row wrap", "align_items": "center"}


class _Picker(ipywidgets.Box):  # type: ignore[misc]
    """An upload button that hands each file to `take`, even the same one again.

    Jupyter drops a message of over 10 MB and tells nobody. So a file's name and size are sent
    ahead in `chosen`, which may be all that the kernel hears.
    """

    chosen: Any = traitlets.List().tag(sync=True)

    def __init__(self, label: str, take: Callable[[Upload], None]) -> None:
        super().__init__()
        self.label, self.take = label, take
        self._renew()
        self.observe(self._announced, names="chosen")

    def _renew(self) -> None:
        """A used button sends nothing after a dropped message, or for an unchanged file."""
        self.button = ipywidgets.FileUpload(description=self.label, layout={"width": "auto"})
        self.button.observe(self._arrived, names="value")
        self.children = [self.button]
        ipywidgets.jsdlink((self.button, "value"), (self, "chosen"))  # Content is not copied.

    def _announced(self, change: Any) -> None:
        for file in (file for file in change["new"] if file["size"] > _SURE_TO_ARRIVE):
            self._renew()
            self.take(Upload(file["name"], None))

    def _arrived(self, change: Any) -> None:
        for file in change["new"]:
            self._renew()
            self.take(Upload(file["name"], bytes(file["content"])))


class Workbench(ipywidgets.VBox):  # type: ignore[misc]
    r"""A form that leads from a file, or typed cluster sizes, to an answer and a report.

    It shows at once what was read, and asks what it cannot know. An upload stays in memory.

    Parameters
    ----------
    name, content : str
        The name and the text of an example to start on.
    seed : int
        The seed of every test.
    **options
        The options of `read_network` that the example needs.

    Attributes
    ----------
    seen : Observation or None
        What was read, once no question is open.
    result : Assessment or None
        The verdict, once the test has run.

    Examples
    --------
    >>> Workbench("example.csv", "id,infector\n1,\n2,1\n3,\n").seen.sizes
    (2, 1)
    """

    def __init__(self, name: str, content: str, /, *, seed: int = 1, **options: Any) -> None:
        self.links = _Picker("Upload links or cases", lambda file: self._start(links=file))
        self.people = _Picker("Add a file of people and groups", self._add_people)
        self.sizes = ipywidgets.Text(placeholder="Or type cluster sizes: 44, 17, 11")
        self.sizes.continuous_update = False
        self.sizes.observe(self._typed, names="value")
        self.button = _button("Run the test", self._run, button_style="primary")
        self.stop = _button("Stop", lambda: self._stopping.set())
        self.progress = ipywidgets.FloatProgress(max=1)
        self.message, self.status, self.preview = _html(), ipywidgets.HTML(), _html()
        self.question, self.changes, self.output = (ipywidgets.VBox() for _ in range(3))
        self.more = ipywidgets.Accordion([self.changes], titles=[QUESTIONS["change"]["cause"]])
        top = ipywidgets.HBox([self.links, self.sizes, self.people], layout=_WRAP)
        running = ipywidgets.HBox([self.button, self.stop, self.progress, self.status])
        middle = [self.question, self.preview, self.more, running]
        super().__init__([top, *middle, self.message, self.output])
        self._stopping, self.inquiry = threading.Event(), Inquiry(seed=seed)
        self._start(links=Upload(name, content.encode()), answers=options)

    def _start(self, **given: Any) -> None:
        """Take new data. Nothing that was said of the last would suit it."""
        self.inquiry = Inquiry(seed=self.inquiry.seed, **given)
        self.sizes.value = self.inquiry.answers.get("sizes", "")
        self._show(self.inquiry)

    def _typed(self, change: Any) -> None:
        if change["new"] != self.inquiry.answers.get("sizes", ""):
            self._start(answers={"sizes": change["new"]})

    def _add_people(self, file: Upload) -> None:
        answers = {k: x for k, x in self.inquiry.answers.items() if k not in ("groups", "nodes")}
        self._show(replace(self.inquiry, people=file, answers=answers))

    def _show(self, inquiry: Inquiry) -> None:
        """Show what is read now, and take away all that came of the data before."""
        self._stopping.set()
        self._stopping = threading.Event()
        self.inquiry = inquiry
        self.seen: Observation | None = None
        self.result: Assessment | None = None
        self.question.children = self.output.children = []
        with in_place(self.message):
            try:
                self.seen = inquiry.seen
            except UnclearFile as error:
                lines = "".join(f"<br>Line {n}: {escape(x)}" for n, x in error.lines.items())
                text = _html(f'<p role="alert"><b>{escape(error.cause)}</b>{lines}</p>')
                self.question.children = [text, *self._choices(error)]
        self.preview.value = report.preview(inquiry, self.seen is not None)
        again = _button(
            "Forget my answers", lambda: self._show(replace(inquiry, people=None, answers={}))
        )
        self.changes.children = [*self._choices(question("change")), again]
        self.more.layout.display = None if inquiry.links else "none"
        self.people.layout.display = self.more.layout.display
        self._set_running(False, "")

    def _choices(self, error: UnclearFile) -> list[Any]:
        """Return a row for each choice that has something to choose from."""
        rows = []
        for words, options in error.choices.items():
            wanted = [name for name, value in options.items() if value is ...]
            controls = {name: self._control(name, options.get("kind")) for name in wanted}
            if all(getattr(control, "options", True) for control in controls.values()):

                def choose(options: Any = options, controls: Any = controls) -> None:
                    values = {name: control.value for name, control in controls.items()}
                    values = {k: [x] if k == "missing" else x for k, x in values.items()}
                    self._show(self.inquiry.choose(options | values))

                parts = [
                    _button("Choose", choose, tooltip=words),
                    ipywidgets.HTML(f"{escape(words)}&ensp;"),
                ]
                parts.append(ipywidgets.HBox(list(controls.values())))
                rows.append(ipywidgets.HBox(parts, layout=_WRAP))
        return rows

    def _control(self, option: str, kind: str | None = None) -> Any:
        """Return a control for the value of an option."""
        look = {"layout": {"width": "auto"}, "style": {"description_width": "initial"}}
        if option in _COLUMNS[None]:
            columns = [(column_name(x), x) for x in self.inquiry.listed[0].table]
            menu = ipywidgets.Dropdown(description=_COLUMNS[kind][option], options=columns, **look)
            usual = {"source": 0, "weight": 2}.get(option, 1)
            menu.index = min(usual, len(columns) - 1) if columns else None
            return menu
        if option == "groups":
            names = []
            with suppress(ValueError):
                names = list(self.inquiry.attributes)
            return ipywidgets.SelectMultiple(
                options=names, value=names, rows=min(6, len(names) + 1), **look
            )
        if option == "encoding":
            names = QUESTIONS["encoding"]["choices"].items()
            return ipywidgets.Dropdown(options=[(k, x["encoding"]) for k, x in names], **look)
        if option == "edge_kind":
            return ipywidgets.Dropdown(options=list(EDGE_KINDS), **look)
        if option == "smallest":
            return ipywidgets.IntText(description="Listed from this size up", **look)
        if option == "nodes":
            return ipywidgets.IntText(description="Members in total", **look)
        if option in ("threshold", "max_distance"):
            return ipywidgets.FloatText(self.inquiry.cut or 0, **look)
        return ipywidgets.Text(**look)

    def _set_running(self, running: bool, status: str) -> None:
        self.button.disabled, self.status.value = running or self.seen is None, status
        self.stop.layout.display = self.progress.layout.display = None if running else "none"

    def _run(self) -> None:
        """Work on a thread, as the kernel must stay free to hear Stop."""
        self._stopping, self.output.children = threading.Event(), []
        self._set_running(True, "Starting")
        self.worker = threading.Thread(
            target=self._work, args=(self.inquiry, self._stopping), daemon=True
        )
        self.worker.start()

    def _work(self, inquiry: Inquiry, stopping: threading.Event) -> None:
        def listen(label: str, fraction: float | None) -> None:
            if stopping.is_set():
                raise CancelledError
            self.status.value, self.progress.value = escape(label), round(fraction or 0, 2)

        status = "No answer: the test failed."
        with in_place(self.message), reporting(listen):
            try:
                output = _output(inquiry, answer := inquiry.answer())
                listen("Done", 1)
                self.result, self.output.children, status = answer.result, output, "Done."
            except CancelledError:
                status = "Stopped: there is no answer."
        if inquiry is self.inquiry:
            self._set_running(False, status)

    def _ipython_display_(self) -> None:
        show_with_still(self, {"text/html": self.preview.value}, "the form, which starts on this")


def _output(inquiry: Inquiry, answer: Answer) -> list[Any]:
    """Return the answer, the downloads and, if the links have numbers, a slider for their cut."""
    shown = report.the_answer(answer)
    parts = [_html(shown), Downloads(inquiry, answer, shown)]
    if cuts := answer.clusters:
        slider = ipywidgets.SelectionSlider(
            description="Try another cut",
            options=[(f"{x:g}", x) for x in cuts],
            value=answer.cut,
        )
        by_distance = "max_distance" in inquiry.answers
        parts.append(_html("<h3>Other cuts</h3>To test one, change how the file is read."))
        parts.append(Explorer(lambda cut: report.clusters_at(cuts, cut, by_distance), cut=slider))
    return parts


def _html(text: str = "") -> Any:
    box = ipywidgets.HTML(text, layout={"width": "99%", "padding": "0"})
    return box.add_class("jp-RenderedHTMLCommon")


def _button(label: str, press: Callable[[], object], **look: Any) -> Any:
    button = ipywidgets.Button(description=label, layout={"width": "max-content"}, **look)
    button.on_click(lambda _: press())
    return button
