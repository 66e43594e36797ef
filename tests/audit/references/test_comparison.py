import pytest

from holdsup.audit.references.venues import read_venue, same_venue

SWAPPED = "Olu Brandt and Ines Farrow"


@pytest.fixture
def judged(cite, bibtex, ledgers):
    """The verdict on a changed copy of the record, and the rule and severity of each finding."""

    def judge(changes, record=None, coverage=""):
        report = cite({"refs.bib": bibtex(**changes)}, [ledgers | (record or {})], coverage)
        return report.claims[0].verdict, [(f.rule.split("-")[0], f.severity) for f in report.findings]

    return judge


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"title": "Detecting irregu-larities in {T}idal ledgers with \\emph{sparse} probes."},
        {"author": "Quill, A. and Drabek, J. and van der Oost, M.-L."},
        {"author": r"Ada B. Quill and Ji{\v r}\'{\i} Dr{\'a}bek and Meilin van der Oost"},
        {"author": "Quill, Ada and others"},
        {"author": "Ada Quill et al."},
        {"author": "{Tidal Team}"},
        {"author": "Quill Ada and Jiri Drabek and Mei-Lin Oost"},
        {"booktitle": "Proc. Int. Conf. Mach. Learn."},
        {"booktitle": "Thirty-eighth International Conference on Machine Learning"},
        {"year": "2020"},
        {"booktitle": None, "journal": "arXiv preprint arXiv:1911.01234", "year": "2019"},
        {"doi": "https://doi.org/10.48550/arXiv.2102.01234v2"},
    ],
    ids=str,
)
def test_what_honest_authors_do_is_verified(judged, changes):
    assert judged(changes) == ("supported", [])


@pytest.mark.parametrize(
    ("changes", "severity"),
    [
        ({"author": SWAPPED}, "error"),
        ({"author": "Ada Quill and Mei-Lin van der Oost"}, "error"),
        ({"author": "Jiri Drabek and Ada Quill and Mei-Lin van der Oost"}, "warning"),
        ({"author": f"Ada Quill and Jiri Drabek and Mei-Lin van der Oost and {SWAPPED}"}, "error"),
        ({"author": "Bea Quill and Karel Drabek and Mei-Lin van der Oost"}, "error"),
        ({"booktitle": "NeurIPS"}, "error"),
        ({"kind": "article", "booktitle": None, "journal": "Tidal Letters"}, "warning"),
        ({"booktitle": "Workshop on Ledgers", "year": "2020"}, "warning"),
        ({"booktitle": "International Conference on Machine Learning and Applications"}, "error"),
        (
            {"booktitle": "International Conference on Machine Learning, Optimization, and Data Science"},
            "error",
        ),
        ({"year": "2024"}, "error"),
        ({"title": "Detecting Anomalies in Tidal Ledgers with Sparse Probes"}, "error"),
        ({"title": "Detecting Irregularities in Tidal Ledgers with Sparse Probe"}, "note"),
    ],
    ids=str,
)
def test_a_real_work_cited_wrongly_gives_one_finding(judged, changes, severity):
    verdict = "contradicted" if severity == "error" else "unchecked"
    assert judged(changes) == (verdict, [("miscited", severity)])


@pytest.mark.parametrize(
    "changes",
    [
        {"booktitle": None, "journal": "J. Mach. Learn. Res.", "year": "2023", "author": "Ada Quill"},
        {"booktitle": "NeurIPS Workshop on Ledgers"},
        {"booktitle": None, "journal": "arXiv", "author": "Ada Quill and Jiri Drabek"},
        {"title": "Sparse Probes for Counting Gulls"},
    ],
    ids=["journal version", "workshop version", "preprint's authors", "another paper of theirs"],
)
def test_what_may_be_another_version_is_neither_passed_nor_accused(judged, changes):
    assert judged(changes) == ("unchecked", [])


def test_one_author_fewer_in_a_long_list_may_be_the_preprints(judged, ledgers):
    record = {"author": f"{ledgers['author']} and {SWAPPED}"}
    assert judged({"author": f"{ledgers['author']} and Olu Brandt"}, record)[1] == [("miscited", "warning")]


def test_what_cannot_be_compared_is_unchecked(judged):
    assert judged({}, {"author": "Ада Квилл and Иржи Драбек"}) == ("unchecked", [])
    assert judged({}, {"author": ""}) == ("unchecked", [])
    spelled_out = {"booktitle": "USENIX Annual Technical Conference"}
    assert judged({"booktitle": "USENIX ATC"}, spelled_out) == ("unchecked", [])


def test_absence_counts_only_where_the_index_is_whole(judged):
    invented = {"title": "Counting Gulls by Moonlight", "author": SWAPPED}
    assert judged(invented) == ("unchecked", [])
    assert judged(invented, coverage="ICML,2020") == ("unchecked", [])
    assert judged(invented | {"booktitle": "ICML Workshop on Birds"}, coverage="ICML,2021") == (
        "unchecked",
        [],
    )
    assert judged(invented, coverage="ICML,2021") == ("unsupported", [("invented", "error")])


def test_an_unchecked_reference_says_what_would_settle_it(cite, bibtex, ledgers):
    entries = (
        bibtex(booktitle="NeurIPS Workshop") + bibtex("gulls", title="Gulls") + "@article{broken, year = {"
    )
    claims = cite({"refs.bib": entries}, [ledgers]).claims
    assert [claim.code for claim in claims] == ["other-version", "not-looked-up", "unreadable"]
    assert "--online" in claims[1].next_step


def test_a_preprint_passed_off_as_published(judged):
    preprint = {"booktitle": "", "journal": "CoRR"}
    assert judged({}, preprint) == ("unchecked", [])
    assert judged({}, preprint, "ICML,2021") == ("contradicted", [("miscited", "error")])


def test_a_subtitle_may_be_dropped_but_a_book_is_not_the_paper(judged):
    record = {"title": "Tidal Ledgers: Overview and Challenges"}
    assert judged({"title": "Tidal Ledgers"}, record) == ("supported", [])
    assert judged({"title": "Tidal Ledgers", "booktitle": None, "year": "2025"}, record) == ("unchecked", [])


def test_of_two_works_with_one_title_the_cited_one_is_found(cite, bibtex):
    records = [
        {"key": "first", "title": "Tidal Ledgers", "author": "J. Drabek", "year": 2007, "journal": "Tides"},
        {"key": "second", "title": "Tidal Ledgers", "author": "A. Quill", "year": 1987, "journal": "Tides"},
    ]
    entry = bibtex(title="Tidal Ledgers", author="Quill, Ada", year=1987, booktitle=None, journal="Tides")
    (claim,) = cite({"refs.bib": entry}, records).claims
    assert (claim.verdict, claim.evidence[0].pointer) == ("supported", "/second")
    assert cite({"refs.bib": entry}, records[:1]).claims[0].verdict == "unchecked"


def test_a_doi_that_is_another_works(cite, bibtex, ledgers):
    other = {"title": "Counting Gulls by Moonlight", "author": SWAPPED, "year": 2021, "doi": "10.1145/77.78"}
    (finding,) = cite({"refs.bib": bibtex(doi="10.1145/77.78")}, [ledgers, other]).findings
    assert finding.severity == "error" and 'another work, "Counting Gulls' in finding.message


def test_the_finding_points_at_the_field_and_its_correction_verifies(cite, bibtex, ledgers):
    report = cite({"refs.bib": bibtex(year="2018")}, [ledgers])
    (finding,) = report.findings
    assert finding.message == 'quill: year cited as "2018", found as "2021"'
    assert (finding.location.line, finding.location.column, finding.location.end_column) == (4, 11, 15)
    assert finding.claim == report.claims[0].id
    corrected = finding.related[-1].message.partition(": ")[2]
    assert cite({"refs.bib": corrected}, [ledgers]).claims[0].verdict == "supported"


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("NIPS", "Advances in Neural Information Processing Systems 30", True),
        ("Phys. Rev. Lett.", "Physical Review Letters", True),
        ("Proc. Natl. Acad. Sci.", "Proceedings of the National Academy of Sciences", True),
        ("ICDE", "2020 IEEE 36th International Conference on Data Engineering", True),
        ("CVPR", "2021 IEEE/CVF Conference on Computer Vision and Pattern Recognition (CVPR)", True),
        ("Mach. Learn.", "J. Mach. Learn. Res.", False),
        ("Mach. Learn.", "International Conference on Machine Learning", False),
        ("Nature", "Nature Communications", False),
        ("ICCV", "International Journal of Computer Vision", False),
    ],
)
def test_venues(one, other, is_same):
    assert same_venue(read_venue(one), read_venue(other)) is is_same
