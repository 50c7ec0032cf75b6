"""The form. What it asks is in `padic.inquiry`, and what it computes in `padic.answer`."""

import threading
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import ipywidgets

from padic.answer import Answer, answer_to
from padic.inference.assess import Assessment
from padic.inference.observation import Observation
from padic.inquiry import Inquiry, Upload
from padic.io.reading import UnclearFile, question
from padic.plots import report
from padic.progress import reporting
from padic.widgets.controls import (
    STYLE,
    WRAP,
    Choice,
    button,
    close,
    control_for,
    html,
    put,
    without_null,
)
from padic.widgets.downloads import Downloads
from padic.widgets.explorer import Explorer, in_place, show_with_still
from padic.widgets.picker import Picker

_ONLY_FOR = {"onset": "infections", "cuts": "distances", "R": "contacts"}  # By the kind of link.
_FILES = {"people": "People", "previous": "Earlier clusters"}
_ABOUT_PEOPLE = ("groups", "nodes", "nodes_sheet")


class Workbench(ipywidgets.VBox):  # type: ignore[misc]
    r"""A form that leads from a file, or typed cluster sizes, to an answer and a report.

    It shows at once what was read, and asks what it cannot know. An upload stays in memory.
    What the controls show is what is run, and any change clears the answer.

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
        self.links = Picker("Upload links or cases", self._start)
        self.people = Picker("Add a file of people and groups", partial(self._add, "people"))
        self.previous = Picker("Add last time's clusters", partial(self._add, "previous"))
        self.sizes = ipywidgets.Text(placeholder="Or type cluster sizes: 44, 17, 11")
        self.sizes.continuous_update = False
        self.sizes.observe(self._typed, names="value")
        self.button = button("Run the test", self._run, button_style="primary")
        self.stop = button("Stop", lambda: self._stopping.set())
        self.progress = ipywidgets.FloatProgress(max=1)
        self.message, self.status, self.preview = html(), ipywidgets.HTML(), html()
        self.files, self.question, self.changes, self.output = (ipywidgets.VBox() for _ in range(4))
        self.more = ipywidgets.Accordion([self.changes])
        top = [self.links, self.sizes, self.people, self.previous, ipywidgets.HTML(STYLE)]
        running = ipywidgets.HBox([self.button, self.stop, self.progress, self.status])
        middle = [self.files, self.question, self.preview, self.more, running]
        super().__init__([ipywidgets.HBox(top, layout=WRAP), *middle, self.message, self.output])
        without_null(self)
        # Each run has its own event. Only the run whose event is the present one may show anything.
        self._stopping, self._showing = threading.Event(), threading.RLock()
        self.inquiry = Inquiry(seed=seed)
        self._start(Upload(name, content.encode()), **options)

    def bring_into_view(self) -> None:
        """Scroll to the form. Call it in a notebook's last cell, where Run All Cells ends."""
        self.sizes.focus()
        self.sizes.blur()

    def _start(self, links: Upload | None = None, **answers: Any) -> None:
        """Take new data. No answer about the last would suit it, but the other files may."""
        if "nodes_sheet" in self.inquiry.answers:
            answers["nodes_sheet"] = self.inquiry.answers["nodes_sheet"]
        self.inquiry = replace(self.inquiry, links=links, answers=answers)
        self.sizes.value = self.inquiry.answers.get("sizes", "")
        self._show(self.inquiry)

    def _typed(self, change: Any) -> None:
        if change["new"] != self.inquiry.answers.get("sizes", ""):
            self._start(sizes=change["new"])

    def _add(self, role: str, file: Upload | None) -> None:
        void = _ABOUT_PEOPLE if role == "people" else ()
        answers = {name: x for name, x in self.inquiry.answers.items() if name not in void}
        files: dict[str, Any] = {role: file}
        self._show(replace(self.inquiry, answers=answers, **files))

    def _clear(self) -> None:
        """Stop any run, and take away its answer."""
        with self._showing:
            self._stopping.set()
            self._stopping, self.message.value = threading.Event(), ""
            self.result: Assessment | None = None
            put(self.output, [])
            self._set_running(False, "")

    def _show(self, inquiry: Inquiry) -> None:
        """Show what is read now, and take away all that came of the data before."""
        self.inquiry, self._edited, rows = inquiry, list[Choice](), []
        self.seen: Observation | None = None
        self._clear()
        with in_place(self.message):
            try:
                self.seen = inquiry.seen
            except UnclearFile as error:
                lines = "".join(f"<br>Line {n}: {escape(x)}" for n, x in error.lines.items())
                text = html(f'<p role="alert"><b>{escape(error.cause)}</b>{lines}</p>')
                rows = [text, *self._choices(error, suggests=True)]
        put(self.question, rows)
        put(self.files, self._file_rows())
        self.preview.value = report.preview(inquiry, self.seen is not None)
        change = question("change" if inquiry.links else "change_sizes")
        sizes = {name: x for name, x in inquiry.answers.items() if name == "sizes"}
        again = button("Forget my answers", lambda: self._show(replace(inquiry, answers=sizes)))
        put(self.changes, [*self._choices(change, suggests=False), again])
        self.more.titles = [change.cause]
        self.people.layout.display = None if inquiry.links else "none"
        self.previous.layout.display = None if inquiry.edge_kind == "distances" else "none"
        self._set_running(False, "")

    def _file_rows(self) -> list[Any]:
        """Name each further file, and say if it is not used."""
        reasons, rows = {}, []
        with suppress(ValueError):
            reasons = self.inquiry.set_aside
        for role, title in _FILES.items():
            if file := getattr(self.inquiry, role):
                text = escape(f"{title}: {file.name}.")
                if reason := reasons.get(role) if self.inquiry.links else "Sizes name nobody.":
                    text += f' <b role="alert">It is not used.</b> {escape(reason)}'
                remove = button(
                    "Remove", partial(self._add, role, None), tooltip=f"Remove {file.name}"
                )
                rows.append(ipywidgets.HBox([remove, ipywidgets.HTML(text)], layout=WRAP))
        return rows

    def _choices(self, error: UnclearFile, suggests: bool) -> list[Choice]:
        """Return a row for each choice that suits the links, and has something to choose from."""
        rows, kind = [], self.inquiry.edge_kind
        for words, options in error.choices.items():
            wanted = [name for name, value in options.items() if value is ...]
            controls = {
                x: control_for(x, self.inquiry, options.get("kind"), suggests) for x in wanted
            }
            row = Choice(words, options, controls, self._edit, self._choose)
            is_suited = suggests or all(_ONLY_FOR.get(name, kind) == kind for name in wanted)
            if is_suited and all(
                getattr(control, "options", True) for control in controls.values()
            ):
                rows.append(row)
            else:
                close(row)
        return rows

    def _edit(self, row: Choice) -> None:
        self._edited = [other for other in self._edited if other is not row] + [row]
        self._clear()

    def _choose(self, row: Choice) -> None:
        self._edit(row)
        self._take_edits()

    def _take_edits(self) -> None:
        """Take what was typed in any row, whether or not its button was pressed."""
        inquiry = self.inquiry
        with in_place(self.message):
            for row in self._edited:
                inquiry = inquiry.choose(row.answers())
        if not self.message.value:
            self._show(inquiry)

    def _set_running(self, running: bool, status: str) -> None:
        self._is_running, self.status.value = running, status
        self.button.disabled = running or (self.seen is None and not self._edited)
        self.stop.layout.display = self.progress.layout.display = None if running else "none"

    def _run(self) -> None:
        """Work on a thread, as the kernel must stay free to hear Stop.

        A click may have been on its way when the button was disabled.
        """
        if self._edited:
            self._take_edits()
        if self._is_running or self._edited or self.seen is None:
            return
        self._clear()
        self._set_running(True, "Starting")
        self.worker = threading.Thread(
            target=self._work, args=(self.inquiry, self._stopping), daemon=True
        )
        self.worker.start()

    def _work(self, inquiry: Inquiry, stopping: threading.Event) -> None:
        def listen(label: str, fraction: float | None) -> None:
            with self._showing:
                if stopping.is_set():
                    raise CancelledError
                self.status.value, self.progress.value = escape(label), round(fraction or 0, 2)

        status, result, output, message = "No answer: the test failed.", None, [], html()
        with in_place(message), reporting(listen), suppress(CancelledError):
            answer = answer_to(inquiry)
            listen("Drawing", 1)
            status, result, output = "Done.", answer.result, _output(inquiry, answer)
        with self._showing:
            if stopping.is_set():
                status, result, unwanted, output = "Stopped: there is no answer.", None, output, []
                close(ipywidgets.Box(unwanted))
            if stopping is self._stopping:
                self.result, self.message.value = result, message.value
                put(self.output, output)
                self._set_running(False, status)
        close(message)

    def _ipython_display_(self) -> None:
        show_with_still(self, {"text/html": self.preview.value}, "the form, which starts on this")


def _output(inquiry: Inquiry, answer: Answer) -> list[Any]:
    """Return the answer, the downloads and, if the links have numbers, a slider for their cut."""
    parts = report.the_answer(answer)
    downloads = Downloads(inquiry, answer, parts)
    widgets = [html("".join(part.shown for part in parts)), downloads]
    if cuts := answer.sizes_by_cut:
        stops = [(f"{x:g}", x) for x in cuts]
        slider = ipywidgets.SelectionSlider(
            description="Look at another cut", options=stops, value=answer.cut
        )
        draw = partial(report.clusters_at, cuts, by_distance=inquiry.edge_kind == "distances")
        note = "This changes only the picture below. To test a cut, change how the file is read."
        widgets += [html(f"<h3>Other cuts</h3>{note}"), Explorer(draw, cut=slider)]
    return widgets
