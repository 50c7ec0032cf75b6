"""A form that leads from a file, or typed sizes, to a verdict, a tree and downloads."""

import base64
import html
import io
import re
import warnings
from typing import Any

import ipywidgets
import traitlets

from padic import plots
from padic.inference.assess import Assessment, assess
from padic.inference.observation import Observation
from padic.io import column_names, read_network, to_bytes
from padic.modular import decompose
from padic.plots import trees
from padic.widgets.explorer import choice, in_place, png, text

_COLUMNS = ("source", "target", "group", "weight")
_FORM = ("header", "sheet", "separator", "encoding")  # These change what the columns are.
_SURE_TO_ARRIVE = 10**7  # Bytes.
_AUTOMATIC = ("automatic", None)


class _Picker(ipywidgets.Box):  # type: ignore[misc]
    """An upload button that announces a file's name and size in `chosen`, ahead of its content.

    Jupyter drops a message of over 10 MB and tells nobody, so that may be all the kernel hears.
    """

    # It starts equal to the button's value, since a first copy could be lost with the connection.
    chosen: Any = traitlets.List().tag(sync=True)

    def __init__(self) -> None:
        self.button = ipywidgets.FileUpload(description="Upload a file", layout={"width": "12em"})
        super().__init__([self.button])
        ipywidgets.jsdlink((self.button, "value"), (self, "chosen"))  # Content is not copied.


class Workbench(ipywidgets.VBox):  # type: ignore[misc]
    r"""Show what was read from a file at once, and test it when the button is pressed.

    It starts on the example `content`, read with `options`. Each of `controls` is the option of
    `read_network` with that name. An upload stays in memory, and is never written to disk.

    >>> form = Workbench("example.csv", "id,infector\n1,\n2,1\n3,\n")
    >>> form.seen.sizes
    (2, 1)
    >>> form.sizes.value = "5 3 1"
    >>> form.seen.n
    9
    """

    def __init__(self, name: str, content: str, /, *, seed: int = 1, **options: Any) -> None:
        self.seed = seed
        self.graph: Any = None
        self.result: Assessment | None = None
        self.seen: Observation | None = None
        self.sizes = _box("Or type cluster sizes", "such as 44, 17, 11, then Enter")
        main = {name: choice(f"{name.title()} column", [_AUTOMATIC]) for name in _COLUMNS}
        main |= {
            "threshold": _box("Threshold", "least weight of an edge"),
            "nodes": _box("Nodes in total", "isolated ones included"),
            "absolute": ipywidgets.Checkbox(description="Absolute weights", indent=False),
        }
        more = {
            "missing": _box("Missing", "words that name nobody, with commas"),
            "keep": _box("Keep", "words that are real labels, with commas"),
            "similar": choice("Similar labels", [_AUTOMATIC, ("merge",) * 2, ("keep",) * 2]),
            "header": choice("Header", [_AUTOMATIC, ("True", True), ("False", False)]),
            "sheet": _box("Sheet", "automatic"),
            "separator": _box("Separator", "automatic"),
            "decimal": _box("Decimal mark", "automatic"),
            "encoding": _box("Encoding", "automatic"),
        }
        self.controls = main | more
        self.button = ipywidgets.Button(description="Run the test", button_style="primary")
        self.message, self.preview, self.verdict, self.downloads = (
            ipywidgets.HTML() for _ in range(4)
        )
        self.pictures = ipywidgets.VBox()
        self._load(name, content.encode(), options)
        for control in (self.sizes, *self.controls.values()):
            control.style.description_width, control.layout.width = "11.5em", "29em"
            if control.has_trait("continuous_update"):
                control.continuous_update = False
            control.observe(self._changed, names="value")
        self.button.on_click(self._pressed)
        limit = ipywidgets.Label("under 10 MB; gzip will do", layout={"width": "16.7em"})
        extras = ipywidgets.Accordion([_row(*more.values())], titles=["More options"])
        self._upload_box = ipywidgets.Box()
        top = [
            _row(self._upload_box, limit, self.sizes),
            _row(*main.values()),
            extras,
            self.preview,
        ]
        super().__init__(
            [*top, self.button, self.message, self.verdict, self.pictures, self.downloads]
        )
        self._offer_upload()

    def _offer_upload(self) -> None:
        self._picker = _Picker()
        self._picker.observe(self._announced, names="chosen")
        self.upload = self._picker.button
        self.upload.observe(self._uploaded, names="value")
        self._upload_box.children = [self._picker]

    def _load(self, name: str, data: bytes | None, options: dict[str, Any]) -> None:
        """Take a new file. The last one's options would not suit it."""
        self._name, self._data, self._busy = name, data, True
        self.sizes.value = ""
        self._preset = "nodes" in options  # The example's total must not pass to typed sizes.
        for control in self.controls.values():
            if isinstance(control, ipywidgets.Dropdown):
                control.index = 0
            else:
                control.value = control.trait_defaults("value")
        self._offer_columns()
        for option, value in options.items():
            control = self.controls[option]
            control.value = str(value) if isinstance(control, ipywidgets.Text) else value
        self._busy = False
        self._read()

    def _file(self) -> io.BytesIO:
        if self._data is None:
            raise ValueError(
                f"{self._name!r} has not arrived: Jupyter drops an upload of over 10 MB. Gzip it, "
                "or put it beside this notebook and read it in a cell, with "
                f"padic.read_network({self._name!r})."
            )
        file = io.BytesIO(self._data)
        file.name = self._name
        return file

    def _offer_columns(self) -> None:
        form = {key: self.controls[key].value for key in _FORM}
        try:
            names = column_names(self._file(), **{k: x for k, x in form.items() if x != ""})
        except ValueError:  # Reading the file will show the same error.
            names = []
        names = [name for name in dict.fromkeys(names) if name]
        for option in _COLUMNS:
            menu, chosen = self.controls[option], self.controls[option].value
            menu.options = [_AUTOMATIC, *((name, name) for name in names)]
            menu.index = 1 + names.index(chosen) if chosen in names else 0

    def _announced(self, change: Any) -> None:
        """Put the last file away as soon as one is chosen that may never arrive."""
        for file in change["new"]:
            if file["size"] > _SURE_TO_ARRIVE:
                self._load(file["name"], None, {})
                self._offer_upload()  # After a dropped message, a picker never sends another.

    def _uploaded(self, change: Any) -> None:
        for file in change["new"]:
            self._load(file["name"], bytes(file["content"]), {})

    def _changed(self, change: Any) -> None:
        if self._busy:
            return
        self._busy = True
        if change["owner"] is self.sizes and self._preset:
            self.controls["nodes"].value, self._preset = "", False
        elif change["owner"] is self.controls["nodes"]:
            self._preset = False
        elif any(change["owner"] is self.controls[key] for key in _FORM):
            self._offer_columns()
        self._busy = False
        self._read()

    def _options(self) -> dict[str, Any]:
        options = {key: c.value for key, c in self.controls.items() if c.value not in (None, "")}
        if not options["absolute"]:
            del options["absolute"]
        for key in options.keys() & {"missing", "keep"}:
            options[key] = [word.strip() for word in options[key].split(",")]
        if "nodes" in options:
            options["nodes"] = _whole("Nodes in total", options["nodes"])
        if "threshold" in options:
            try:
                options["threshold"] = float(options["threshold"].replace(",", "."))
            except ValueError:
                raise ValueError("The threshold must be a number, such as 0.7.") from None
        return options

    def _read(self) -> None:
        """Show what the controls now give, and take away the results of what they gave before."""
        self.graph = self.seen = self.result = None
        self.preview.value = self.verdict.value = self.downloads.value = ""
        self.pictures.children = []
        with in_place(self.message), warnings.catch_warnings(record=True) as doubts:
            warnings.simplefilter("always", UserWarning)
            options = self._options()
            if typed := re.findall(r"[^\s,;()\[\]]+", self.sizes.value):
                sizes = [_whole("A cluster size", word) for word in typed]
                seen = Observation(options.get("nodes", sum(sizes)), sizes)
                report = f"Typed sizes, among {seen.n:,} vertices."
                code = [f"seen = padic.Observation({seen.n}, {sizes})"]
            else:
                self.graph = read_network(self._file(), **options)
                seen, report = Observation.from_graph(self.graph), self.graph.graph["report"]
                arguments = [repr(self._name), *(f"{key}={x!r}" for key, x in options.items())]
                code = [f"graph = padic.read_network({', '.join(arguments)})"]
                code.append("seen = padic.Observation.from_graph(graph)")
            code.append(f"result = padic.assess(seen, seed={self.seed})")
            largest = ", ".join(map(str, seen.sizes[:10])) + ", ..." * (len(seen.sizes) > 10)
            report += f"\nClusters: {len(seen.sizes):,}, of sizes {largest}."
            checks = [str(d.message) for d in doubts if d.category is UserWarning]
            self.preview.value = (
                _section("What was read", report)
                + _section("Check this before you go on", "\n".join(checks))
                + _section("The same in code", "\n".join(code))
            )
            self.seen = seen
        self.button.disabled = self.seen is None

    def _pressed(self, _button: Any) -> None:
        if self.seen is None:
            return
        self.button.disabled, self.verdict.value, self.downloads.value = True, "Working...", ""
        shown = ""
        files: list[str] = []
        figures: list[bytes] = []
        with in_place(self.message):
            try:
                if self.graph is not None:  # First, so that a graph too large to test has a tree.
                    tree = decompose(self.graph)
                    fig, ax = plots.figure()
                    trees.tree(ax, tree)
                    trees.legend(fig, folded=tree.n > trees.TIPS)
                    ax.set_title("Modular decomposition tree")
                    figures.append(png(fig))
                    files += [
                        _link("Download the vertices (CSV)", "vertices.csv", self.graph),
                        _link("Download the graph (GraphML)", "network.graphml", self.graph),
                        _link("Download the tree (Newick)", "tree.nwk", self.graph),
                    ]
                self.result = result = assess(self.seen, seed=self.seed)
                shown = f'<div class="jp-RenderedHTMLCommon">{result._repr_html_()}</div>'
                files.insert(0, _link("Download the verdict (CSV)", "assessment.csv", result))
                if result.groups:
                    fig, axes = plots.figure(2, height=4)
                    plots.treemap(axes[0], result.groups)
                    plots.matrix(axes[1], result.groups)
                    figures.insert(0, png(fig))
                    files.insert(1, _link("Download the groups (CSV)", "groups.csv", result.groups))
            finally:
                layout = {"max_width": "100%", "align_self": "flex-start"}
                self.pictures.children = [ipywidgets.Image(value=f, layout=layout) for f in figures]
                self.verdict.value, self.downloads.value = shown, " ".join(files)
                self.button.disabled = False

    def __repr__(self) -> str:
        return "[With a running kernel, this is a form: upload a file or type sizes, then test.]"


def _box(label: str, hint: str) -> ipywidgets.Widget:
    box = text(label, "")
    box.placeholder = hint
    return box


def _row(*controls: ipywidgets.Widget) -> ipywidgets.Widget:
    return ipywidgets.HBox(controls, layout={"flex_flow": "row wrap"})


def _whole(what: str, word: str) -> int:
    if not word.strip().isdecimal() or not int(word):
        raise ValueError(f"{what} must be a whole number from 1 up, in digits alone; got {word!r}.")
    return int(word)


def _section(title: str, body: str) -> str:
    """Text under a heading. Within `pre`, no formula is typeset."""
    block = f'<pre style="white-space:pre-wrap;line-height:1.4">{html.escape(body)}</pre>'
    return f"<b>{title}</b>{block}" if body else ""


def _link(label: str, name: str, result: Any) -> str:
    """A download that carries its own content, and so needs no file on the server."""
    data = base64.b64encode(to_bytes(result, name[name.index(".") :])).decode()
    return (
        f'<a class="jupyter-button" style="padding:4px 10px" download="{name}" '
        f'href="data:application/octet-stream;base64,{data}">{label}</a>'
    )
