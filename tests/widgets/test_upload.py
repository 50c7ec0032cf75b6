"""The form of notebook 11, driven as a browser would drive it."""

import base64
import datetime
import html
import io
import re

import matplotlib.pyplot as plt
import pandas as pd
import pytest

import padic
from padic.widgets import upload
from padic.widgets.upload import Workbench

EXAMPLE = "from,to,minutes\na,b,30\nb,c,20\nd,e,5\n"


@pytest.fixture
def form():
    return Workbench("example.csv", EXAMPLE, weight="minutes", threshold=15, nodes=8)


def send(form, name, content):
    file = dict(name=name, type="", size=len(content), content=memoryview(content))
    form.upload.value = [file | {"last_modified": datetime.datetime(2024, 1, 1)}]


def downloads(form):
    links = re.findall(r'download="(.*?)" href="data:.*?base64,(.*?)"', form.downloads.value)
    return {name: base64.b64decode(data) for name, data in links}


def test_it_shows_what_was_read_and_fits_nothing_yet(form):
    assert form.seen.sizes == (3, 1, 1, 1, 1, 1) and form.result is None
    assert "Links below 15 left out: 1." in form.preview.value
    form.controls["threshold"].value = "4,5"
    assert form.seen.sizes == (3, 2, 1, 1, 1)


def test_the_code_shown_gives_the_result_shown(form, tmp_path, monkeypatch):
    before = plt.get_fignums()
    form.button.click()
    assert form.message.value == "" and len(form.pictures.children) == 1
    assert plt.get_fignums() == before
    monkeypatch.chdir(tmp_path)
    (tmp_path / "example.csv").write_text(EXAMPLE)
    names = {"padic": padic}
    exec(html.unescape(re.findall(r"(?s)<pre.*?>(.*?)</pre>", form.preview.value)[-1]), names)
    files = downloads(form)
    assert files["assessment.csv"] == padic.export(names["result"], "a.csv").read_bytes()
    assert padic.read_network(io.BytesIO(files["network.graphml"])).adj == names["graph"].adj
    assert len(pd.read_csv(io.BytesIO(files["vertices.csv"]))) == 8
    assert files["tree.nwk"].endswith(b";\n")
    form.controls["nodes"].value = "9"
    assert (form.verdict.value, downloads(form), form.pictures.children) == ("", {}, ())


def test_an_upload_starts_afresh_and_offers_its_columns(form):
    send(form, "mine.csv", "Fall;von\n1;\n2;1\n3;unbekannt\n".encode("utf-16"))
    assert "roles" in form.message.value and form.button.disabled
    assert [name for name, _ in form.controls["source"].options] == ["automatic", "Fall", "von"]
    assert form.controls["weight"].label == form.controls["header"].label == "automatic"
    form.controls["source"].value = "von"
    assert form.message.value == "" and not form.button.disabled
    assert form.seen.sizes == (2, 1) and form.seen.evidence == "all sizes"


def test_typed_sizes_do_not_inherit_the_examples_total(form):
    form.sizes.value = "3, 2 1"
    assert form.seen == padic.Observation(6, [3, 2, 1]) and form.graph is None
    form.controls["nodes"].value = "12"
    form.sizes.value = "4; 2"
    assert form.seen == padic.Observation(12, [4, 2])
    form.button.click()
    assert form.message.value == "" and list(downloads(form)) == ["assessment.csv"]


def test_found_groups_get_a_picture_and_a_download(form):
    edges = padic.PARG("4.12_29", p=0.15).graph(seed=1).edges
    send(form, "contacts.csv", "\n".join(["from,to", *(f"p{u},p{v}" for u, v in edges)]).encode())
    form.button.click()
    assert "fall into groups" in form.verdict.value and len(form.pictures.children) == 2
    assert pd.read_csv(io.BytesIO(downloads(form)["groups.csv"]))["level 1"].nunique() == 4


def test_data_that_suit_every_model_get_a_verdict_too(form):
    send(form, "alone.csv", b"id,infector\na,\nb,\n")
    form.button.click()
    assert form.message.value == "" and "cannot tell" in form.verdict.value


@pytest.mark.parametrize(
    "control, value, message",
    [
        ("threshold", "high", "number"),
        ("nodes", "1,000", "digits"),
        ("separator", "ab", "one char"),
    ],
)
def test_a_bad_entry_shows_in_place(form, control, value, message):
    form.controls[control].value = value
    assert message in form.message.value and form.seen is None and form.button.disabled


def test_labels_and_names_stay_text_and_doubts_stand_out(form):
    send(form, "<img src=x>.csv", b"from,to\n<b>x,$\\q$\n<B>x,=1+1\n")
    assert "Check this" in form.preview.value and "&lt;B&gt;x" in form.preview.value
    assert "<img" not in form.preview.value and "<b>x" not in form.preview.value
    send(form, "empty.csv", b"")
    assert "empty" in form.message.value and form.preview.value == ""


def test_a_graph_that_the_test_refuses_still_has_its_tree(form, monkeypatch):
    def refuse(*_, **__):
        raise ValueError("too large")

    monkeypatch.setattr(upload, "assess", refuse)
    send(form, "odd.csv", b"from,to\n<b>,$\\q$\n")
    form.button.click()
    assert "too large" in form.message.value and not form.button.disabled
    assert len(form.pictures.children) == 1 and "tree.nwk" in downloads(form)


def test_a_file_too_large_to_arrive_puts_the_last_one_away(form):
    form.button.click()
    jammed = form.upload
    form._picker.set_state({"chosen": [{"name": "big.csv", "size": 12 * 10**6, "content": {}}]})
    assert "big.csv" in form.message.value and "10 MB" in form.message.value
    assert (form.seen, form.preview.value, form.verdict.value) == (None, "", "")
    assert form.button.disabled and downloads(form) == {} and form.upload is not jammed
    form.controls["nodes"].value = "20"
    assert "big.csv" in form.message.value and form.seen is None
    send(form, "small.csv", b"from,to\na,b\n")
    assert form.message.value == "" and form.seen.sizes == (2,)
