"""The form of notebook 01, driven as a browser would drive it."""

import base64
import datetime
import html
import io
import re
import threading

import ipywidgets
import matplotlib.pyplot as plt
import pandas as pd
import pytest

import padic
from padic import answer, progress
from padic.io.reading import QUESTIONS
from padic.widgets.controls import control_for
from padic.widgets.upload import Workbench

pytestmark = pytest.mark.usefixtures("small_budgets")

EXAMPLE = "from,to,minutes\na,b,30\nb,c,20\nd,e,5\n"
SCHOOL = padic.PARG("2.3.10_11", p=0.12).graph(seed=1)
CONTACTS = "\n".join(["from,to", *(f"p{u},p{v}" for u, v in SCHOOL.edges)])
PUPILS = "\n".join(["id,class,grade,sex", *(f"p{v},c{v % 121},g{v % 11},{v % 2}" for v in SCHOOL)])


@pytest.fixture
def form():
    return Workbench("example.csv", EXAMPLE, weight="minutes", threshold=15, nodes=8)


def send_piece(picker, name, content, size, start=0, last=True):
    piece = {"name": name, "size": size, "start": start, "last": last}
    picker._handle_custom_msg(piece, [memoryview(content)])


def send(picker, name, content):
    content = content.encode() if isinstance(content, str) else content
    send_piece(picker, name, content, len(content))


def choose(box, words, *values):
    """Fill in the controls of the choice that has these words, and press its button."""
    rows = [row.children for row in box.children if isinstance(row, ipywidgets.HBox)]
    [(button, _, controls)] = [row for row in rows if words in row[0].tooltip]
    for control, value in zip(controls.children, values, strict=True):
        control.value = value
    button.click()


def asked(form):
    return html.unescape(form.question.children[0].value) if form.question.children else ""


def run(form):
    form.button.click()
    form.worker.join()
    assert form.message.value == "" and form.status.value == "Done."
    return page_of(form)


def page_of(form):
    answer, files = form.output.children[:2]
    return answer.value + files.links.value


def downloads(page):
    links = re.findall(r'download="(.*?)" href="data:.*?base64,(.*?)"', page)
    return {name: base64.b64decode(data) for name, data in links}


def repeat(page):
    """Run the report's code, and return its names."""
    report, names = downloads(page)["report.html"].decode(), {}
    exec(html.unescape(re.search(r"(?s)<pre.*?>(.*?)</pre>", report)[1]), names)
    return names


def test_it_shows_the_first_rows_and_what_was_read_and_tests_nothing_yet(form):
    assert form.seen.sizes == (3, 1, 1, 1, 1, 1) and form.result is None
    assert "<td>30</td>" in form.preview.value and "below 15 left out: 1." in form.preview.value
    choose(form.changes, "similarities", 4.5)
    assert form.seen.sizes == (3, 2, 1, 1, 1)
    choose(form.changes, "distances", 20)
    assert form.seen.sizes == (2, 2, 1, 1, 1, 1)


def test_the_report_is_whole_and_its_code_repeats_the_answer(form, tmp_path, monkeypatch):
    before = plt.get_fignums()
    page = run(form)
    assert plt.get_fignums() == before
    monkeypatch.chdir(tmp_path)
    (tmp_path / "example.csv").write_text(EXAMPLE)
    names, files = repeat(page), downloads(page)
    exported = pd.read_csv(padic.export(names["result"], "a.csv"))
    assert pd.read_csv(io.BytesIO(files["verdict.csv"]))[exported.columns].equals(exported)
    assert padic.read_network(io.BytesIO(files["network.graphml"])).adj == names["data"].adj
    report = files["report.html"].decode()
    assert all(part in report for part in ("What was read", "The answer", "Methods", "<img"))
    assert not re.search(r'(src|href)="(?!data:)', report)


def test_the_slider_shows_the_clusters_at_other_cuts(form):
    run(form)
    clusters = answer.answer_to(form.inquiry).sizes_by_cut
    for cut, sizes in clusters.items():
        graph = padic.read_network(io.StringIO(EXAMPLE), weight="minutes", threshold=cut)
        assert tuple(sizes) == padic.Observation.from_graph(graph).sizes
    explorer = form.output.children[-1]
    picture = explorer.picture.value
    assert explorer.controls["cut"].value == 15 and list(clusters) == [5, 15, 20, 30]
    explorer.controls["cut"].value = 5
    assert explorer.picture.value != picture


def test_an_upload_starts_afresh_and_asks_what_it_cannot_know(form):
    run(form)
    send(form.links, "mine.csv", 'Fall;von\n1;\n2;1\n3;"Wuhan, Hubei"\n'.encode("utf-16"))
    assert "do not say what makes a link" in asked(form) and form.button.disabled
    assert form.output.children == () and form.inquiry.answers == {}
    choose(form.question, "infector", "von", "Fall")
    assert "unlike the cases" in asked(form) and "Line 4" in asked(form)
    choose(form.question, "is not a case")
    assert asked(form) == "" and form.seen.sizes == (2, 1) and not form.button.disabled
    page = run(form)
    assert "R = " in page and not re.search("fit_|find_|to_frame", page.partition("<a ")[0])


def test_distances_are_asked_about(form):
    send(form.links, "snps.tsv", "snp-dists\ta\tb\tc\na\t0\t0\t9\nb\t0\t0\t9\nc\t9\t9\t0\n")
    choose(form.question, "They are distances", 0)
    assert form.seen.sizes == (2, 1) and form.inquiry.cut == 0
    run(form)
    assert form.output.children[-1].controls["cut"].value == 0


def test_the_same_file_is_read_again(form):
    for _ in range(2):
        send(form.links, "a.csv", "id,infector\nc1,Wuhan\nc2,c1\n")
        choose(form.question, "is a case")
        assert form.seen.sizes == (3,)


@pytest.mark.parametrize(
    "words, total, expected",
    [("No,", [], [4, 2]), ("Only single", [8], [4, 2, 1, 1]), ("just the largest", [8], [4, 2])],
)
def test_typed_sizes_are_asked_whether_they_are_complete(form, words, total, expected):
    form.sizes.value = "4; 2"
    assert "Are there others" in asked(form) and form.seen is None
    choose(form.question, words, *total)
    assert form.seen == padic.Observation(*total or [6], expected)


@pytest.mark.parametrize("words, sizes", [("one", (1200, 44)), ("two", (200, 44, 1))])
def test_a_comma_before_three_digits_is_asked_about(form, words, sizes):
    form.sizes.value = "1,200, 44"
    choose(form.question, f"It is {words}")
    choose(form.question, "No,")
    if min(sizes) > 2:
        choose(form.question, "any cluster of two")
    assert form.seen.sizes == sizes


def test_a_list_with_no_small_size_is_asked_where_it_starts(form, capsys):
    form.sizes.value = "5 5 6 5 7 5 5 6"
    choose(form.question, "No,")
    choose(form.question, "from a certain size", 6)
    assert "smallest cluster has 5 members" in asked(form) and form.button.disabled
    choose(form.question, "from a certain size", 5)
    page = run(form)
    assert form.seen.smallest == 5 and form.result.outcome == "chance"
    assert repeat(page)["result"].p_value == form.result.p_value


def test_a_list_that_may_be_of_infections_is_asked_what_a_link_means(form):
    rows = [(case // 3, case) for case in range(1, 60)] + [(v, v + 9) for v in range(30, 34)]
    send(form.links, "a.csv", "source,target\n" + "".join(f"p{u},p{v}\n" for u, v in rows))
    choose(form.question, "One infected")
    assert form.seen.evidence == "all sizes"
    choose(form.changes, "another meaning", "contacts")
    assert form.seen.has_cycles


@pytest.mark.parametrize("typed", ["1.200", "4 0", "-3", "many", "9" * 30])
def test_what_is_no_size_is_refused(form, typed):
    form.sizes.value = typed
    assert "no cluster size" in asked(form) and form.button.disabled


def test_a_total_below_the_sizes_is_asked_again(form):
    form.sizes.value = "4 2"
    choose(form.question, "just the largest", 5)
    choose(form.question, "another total", 7)
    assert form.seen == padic.Observation(7, [4, 2])


def test_a_second_file_gives_groups_to_test(form, tmp_path, monkeypatch, capsys):
    send(form.links, "contacts.csv", CONTACTS)
    send(form.people, "pupils.csv", PUPILS + "\np9999,unknown,g0,1")
    choose(form.question, "Test these", ("class", "grade"))
    choose(form.question, "is not a real group")
    assert form.seen.n == 61 and form.seen.edges == SCHOOL.size()
    page = run(form)
    assert "fall into groups" in page and "<img" in page and "matter? grade, class" in page
    assert pd.read_csv(io.BytesIO(downloads(page)["groups.csv"]))["level 1"].nunique() == 2
    listed = set(pd.read_csv(io.BytesIO(downloads(page)["groups.csv"])))
    assert listed & set(PUPILS.splitlines()[0].split(",")) == {"class", "grade"}
    monkeypatch.chdir(tmp_path)
    for file in (form.inquiry.links, form.inquiry.people):
        (tmp_path / file.name).write_bytes(file.content)
    repeat(page)
    verdict = re.search("The groups explain the edges.*?permutations", page)[0]
    assert verdict in capsys.readouterr().out
    assert "What keeping the groups apart would do" in page and "groups of &#x27;grade" in page
    form.files.children[0].children[0].click()
    assert form.inquiry.people is None and form.seen.n == 60


def test_groups_that_cross_are_tested_one_by_one():
    rook = [(a, b) for a in range(36) for b in range(a) if a % 6 == b % 6 or a // 6 == b // 6]
    form = Workbench("links.csv", "from,to\n" + "".join(f"{a},{b}\n" for a, b in rook))
    people = "id,class,family\n" + "".join(f"{v},c{v % 6},f{v // 6}\n" for v in range(36))
    send(form.people, "people.csv", people)
    choose(form.question, "Test these", ("class", "family"))
    assert run(form).count("The groups explain the edges") == 2


def test_stop_leaves_no_answer_and_says_so(form, monkeypatch):
    started = threading.Event()

    def endless(*_, **__):
        with progress.bar("Simulating", 2) as advance:
            while True:
                advance(1)
                started.set()

    monkeypatch.setattr(answer, "assess", endless)
    form.button.click()
    started.wait()
    assert (form.status.value, form.progress.value) == ("Simulating", 0.5) and form.button.disabled
    form.stop.click()
    form.worker.join()
    assert "Stopped" in form.status.value and form.output.children == ()
    assert not form.button.disabled and form.result is None

    form.button.click()  # A new file stops the work on the last.
    send(form.links, "new.csv", EXAMPLE)
    form.worker.join()
    assert form.status.value == "" and form.output.children == ()


def control(box, words):
    [row] = [row for row in box.children if words in getattr(row, "words", "")]
    return next(iter(row.controls.values()))


def verdict(page):
    return pd.read_csv(io.BytesIO(downloads(page)["verdict.csv"])).iloc[0]


def test_what_is_typed_is_what_is_run_and_any_change_clears_the_answer(form):
    assert verdict(run(form))["threshold"] == control(form.changes, "similarities").value == 15
    control(form.changes, "similarities").value = 25
    assert form.output.children == () and form.result is None
    assert verdict(run(form))["threshold"] == control(form.changes, "similarities").value == 25
    control(form.changes, "Each row links two").value = "to"
    form.button.click()
    assert "Fill in every box" in form.message.value and form.output.children == ()


def test_a_second_click_starts_no_second_run(form, monkeypatch):
    runs, go_on = [], threading.Event()
    monkeypatch.setattr("padic.widgets.upload.answer_to", lambda x: (runs.append(x), go_on.wait()))
    form.button.click()
    form.button.click()
    send(form.links, "new.csv", EXAMPLE)
    go_on.set()
    form.worker.join()
    assert len(runs) == 1 and form.output.children == () and form.message.value == ""


def test_run_straight_after_typing_sizes_and_a_total_that_is_corrected(form):
    form.sizes.value = "4 2"
    form.button.click()
    assert form.message.value == "" and "Are there others" in asked(form)
    choose(form.question, "Only single", 800)
    choose(form.changes, "rest are single", 8)
    assert form.seen.sizes == (4, 2, 1, 1)
    choose(form.changes, "all the clusters")
    assert form.seen.n == 6


@pytest.mark.parametrize("content", [b"", b"\x00\x01", b"id,ward\nx,1\ny,2\n"])
def test_a_wrong_file_of_people_is_set_aside_and_kept_for_the_next_links(form, content):
    send(form.people, "<b>.csv", content)
    notice = form.files.children[0].children[1]
    assert "&lt;b&gt;.csv" in notice.value and "not used" in notice.value
    assert "was not used" in downloads(run(form))["report.html"].decode()
    send(form.links, "next.csv", "from,to\nx,z\n")
    assert form.seen.n == (3 if b"ward" in content else 2)


def test_households_that_are_numbered_within_villages_are_asked_about(form):
    graph = padic.PARG("6.4.5_7", p=0.05).graph(seed=1)
    send(form.links, "a.csv", "from,to\n" + "".join(f"p{u},p{v}\n" for u, v in graph.edges))
    rows = (f"p{v},{'ABCDEF'[v % 7]},{v // 7 % 7 + 1}\n" for v in graph)
    send(form.people, "b.csv", "id,village,household\n" + "".join(rows))
    choose(form.question, "Test these", ("household",))
    choose(form.question, "has its own")
    assert form.inquiry.groups == ("village", "household")


def test_distances_get_addresses_that_last(form, tmp_path, monkeypatch, capsys):
    pairs = "ID1,ID2,Distance\na,b,0\nb,c,4\nc,d,9\ne,f,2\n"
    send(form.links, "week-1.csv", pairs)
    choose(form.question, "They are distances", 5)
    choose(form.changes, "addresses", "12, 5, many")
    choose(form.question, "other cuts", "12, 5, 0")
    page = run(form)
    assert (
        "<td>a, b, c, d</td>" in page and "<td>1.1.2</td>" in page and form.seen.sizes == (3, 2, 1)
    )
    assert b"a, b" not in downloads(page)["report.html"]
    send(form.links, "week-2.csv", pairs + "".join(f"e,new{i},1\n" for i in range(9)))
    choose(form.question, "They are distances", 5)
    send(form.previous, "clusters.csv", downloads(page)["clusters.csv"])
    assert "not used" in form.files.children[0].children[1].value
    choose(form.changes, "addresses", "12; 5; 0")
    page = run(form)
    assert "<td>1.1.2</td>" in page and "2 grew" in page
    monkeypatch.chdir(tmp_path)
    for file in (form.inquiry.links, form.inquiry.previous):
        (tmp_path / file.name).write_bytes(file.content)
    repeat(page)
    assert "2 grew" in capsys.readouterr().out


def test_a_line_list_gets_r_from_its_dates_in_plain_columns(form):
    rows = [
        f"c{v},{f'c{v // 2}' if v > 1 else 'imported'},{2 * v.bit_length() + v % 2}/03/2020,secret"
        for v in range(1, 30)
    ]
    send(form.links, "cases.csv", "\n".join(["id,infector,fell ill,name", *rows]))
    choose(form.changes, "onset dates", "fell ill")
    choose(form.question, "The day comes first")
    page = run(form)
    assert (
        verdict(page)["R_low"] < 2 < verdict(page)["R_high"]
        and verdict(page)["serial_interval"] > 0
    )
    report = downloads(page)["report.html"].decode().partition("<h3>Appendix")[0]
    assert f"Analysed on {datetime.date.today()}" in report and "serial interval" in report
    assert not re.search(
        r"block model|permutation|percolation|add a file|\w=[^\"]|_\w+\(",
        re.sub("<.*?>", "", report),
    )
    assert not [name for name, content in downloads(page).items() if b"secret" in content]


def test_every_column_of_a_download_is_explained(form):
    send(form.links, "contacts.csv", CONTACTS + "\nx,y")
    send(form.people, "pupils.csv", PUPILS.replace("sex", "label"))
    choose(form.question, "Test these", ("grade", "label"))
    files = downloads(run(form))
    assert set(files) == {
        "report.html",
        "verdict.csv",
        "groups.csv",
        "clusters.csv",
        "network.graphml",
    }
    for name in ("verdict.csv", "groups.csv", "clusters.csv"):
        explained = (
            files["report.html"]
            .decode()
            .partition(f"The columns of {name}")[2]
            .partition("</details>")[0]
        )
        assert re.findall(r"<tr>\s*<td>(.*?)</td>", explained) == list(
            pd.read_csv(io.BytesIO(files[name]))
        )
        assert explained.count("A column of your file") == (0 if name == "verdict.csv" else 2)


def test_scored_links_get_outbreaks_only_on_request(form):
    rows = (f"p{u},p{v},0.{1 + (u + v) % 9}" for u, v in SCHOOL.edges)
    send(form.links, "proteins.csv", "\n".join(["from,to,score", *rows]))
    assert "fall into groups" in run(form) and "groups apart" not in page_of(form)
    choose(form.changes, "Simulate outbreaks", 1.5)
    assert verdict(run(form))["R_assumed"] == 1.5


def test_a_large_network_is_written_on_request(form, monkeypatch):
    monkeypatch.setattr("padic.widgets.downloads.AT_ONCE", 5)
    assert "network.graphml" not in downloads(run(form))
    form.output.children[1].prepare.click()
    assert "network.graphml" in downloads(page_of(form))


def test_replaced_widgets_are_closed(form):
    def once():
        send(form.links, "contacts.csv", EXAMPLE)
        run(form)
        return len(ipywidgets.widgets.widget._instances)

    assert once() == once() == once()


def test_users_text_stays_text(form):
    send(form.links, "<img src=x>.csv", "from,to,<i>\n<b>x,$\\q$,1\n<B>x,=1+1,2\n")
    shown = form.question.children[0].value
    choose(form.question, "are two")
    page = run(form)
    for text in (shown, form.preview.value, downloads(page)["report.html"].decode()):
        assert "&lt;" in text and not re.search("<img src=x|<[bB]>x|<i>", text)


GRAPHML = """<graphml><key id="a" for="all" attr.name="note" attr.type="string"/><graph>
<data key="a">secret study</data><node id="c1"><data key="a">secret name</data></node>
<node id="c2"/><node id="c3"/>
<edge source="c1" target="c2"><data key="a">secret place</data></edge></graph></graphml>"""


@pytest.mark.parametrize(
    "links, people",
    [
        ("id,infector,phone,hiv\nc1,,secret 1,secret+\nc2,c1,secret 2,secret-\nc3,,,\n", None),
        ("Patients of Dr secret\n\nid,infector\nc1,\nc2,c1\nc3,\n", None),
        ("from,to,value\nc1,c2,secret\nc2,c3,secret too\nc4,c5,1\n", None),
        ("person,venue,name\nc1,inn,secret A\nc2,inn,secret B\nc3,gym,secret C\n", None),
        (CONTACTS, "id,grade,hiv\n" + "".join(f"p{v},g{v % 11},secret{v}\n" for v in SCHOOL)),
        (GRAPHML, None),
    ],
    ids=["line list", "title", "no weights", "members", "people", "GraphML"],
)
def test_no_download_holds_what_the_analysis_did_not_use(form, links, people):
    send(form.links, "mine", links)
    if people:
        send(form.people, "people.csv", people)
    page = run(form)
    files = downloads(page)
    assert {"report.html", "verdict.csv", "network.graphml"} <= set(files)
    assert not [name for name, content in files.items() if b"secret" in content]
    assert b"first rows" not in files["report.html"]
    assert page.count("It lists every member") == len(files) - 2
    assert (b"g1" in files["network.graphml"]) == bool(people)  # The groups were used.


def test_the_other_columns_come_only_on_request(form):
    send(form.links, "mine.csv", "id,infector,phone\nc1,,555-01\nc2,c1,555-02\nc3,,555-03\n")
    run(form)
    form.output.children[1].everything.value = True
    files = downloads(page_of(form))
    assert [name for name, content in files.items() if b"555-02" in content] == ["network.graphml"]
    assert "all that your files say" in page_of(form)


@pytest.mark.parametrize("content", [b"", b"\x00\x01\x02", b"PK\x03\x04", b"<html>", b"a\nb\n"])
def test_a_wrong_file_leaves_the_form_working_and_no_old_result(form, content):
    run(form)
    send(form.links, "wrong", content)
    assert asked(form) and form.button.disabled and form.output.children == ()
    assert "What was read" not in form.preview.value
    send(form.links, "right.csv", EXAMPLE)
    assert asked(form) == "" and form.seen.sizes == (3, 2)


def test_a_file_that_lacks_a_piece_is_not_read_and_puts_the_last_one_away(form):
    send_piece(form.links, "cut.csv", b"from,to\n", 16, last=False)
    assert form.links.text == "Upload links or cases: 50%"
    send_piece(form.links, "cut.csv", b"c,d\n", 16, start=12)
    assert "'cut.csv' has not arrived whole" in asked(form) and form.seen is None
    assert form.links.text == "Upload links or cases"


def test_an_upload_that_broke_off_leaves_nothing_in_the_next(form):
    send_piece(form.links, "cut.csv", b"from,to\nx,y\n", 100, last=False)
    send_piece(form.links, "whole.csv", b"from,to\na,", 12, last=False)
    send_piece(form.links, "whole.csv", b"b\n", 12, start=10)
    assert form.seen.sizes == (2,)


def test_no_question_names_an_option_and_each_value_has_a_control(form):
    for question in QUESTIONS.values():
        assert not re.search(r"\w=", question["cause"])
        for choice in question.get("choices", {}).values():
            for option in (name for name, value in choice.items() if value == "..."):
                assert control_for(option, form.inquiry).has_trait("value")
