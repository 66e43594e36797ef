"""Tell whether two spellings name one conference or journal."""

import re
from dataclasses import dataclass
from functools import lru_cache

from holdsup.audit.references.spelling import words

LONGEST_ACRONYM = 12

#: Short name: other names. Any other venue is compared by its words, so only irregular names must be here.
_CONFERENCES = {
    "aaai": "aaai conference on artificial intelligence|national conference on artificial intelligence"
    "|association for the advancement of artificial intelligence",
    "acl": "annual meeting of the association for computational linguistics"
    "|association for computational linguistics",
    "aistats": "artificial intelligence and statistics",
    "bmvc": "british machine vision conference",
    "ccs": "computer and communications security",
    "chi": "human factors in computing systems",
    "cikm": "information and knowledge management",
    "coling": "international conference on computational linguistics",
    "colm": "conference on language modeling",
    "colt": "conference on learning theory|computational learning theory",
    "corl": "conference on robot learning",
    "cvpr": "computer vision and pattern recognition",
    "eacl": "european chapter of the association for computational linguistics",
    "eccv": "european conference on computer vision",
    "emnlp": "empirical methods in natural language processing",
    "focs": "foundations of computer science",
    "icassp": "acoustics speech and signal processing",
    "iccv": "international conference on computer vision",
    "iclr": "international conference on learning representations",
    "icml": "international conference on machine learning",
    "icra": "international conference on robotics and automation",
    "ijcai": "international joint conference on artificial intelligence",
    "interspeech": "international speech communication association",
    "iros": "intelligent robots and systems",
    "kdd": "sigkdd|knowledge discovery and data mining",
    "miccai": "medical image computing and computer assisted intervention",
    "mlsys": "machine learning and systems",
    "mm": "acmmm|acm multimedia|acm international conference on multimedia",
    "naacl": "north american chapter of the association for computational linguistics",
    "neurips": "nips|neural information processing systems",
    "recsys": "conference on recommender systems",
    "sigir": "research and development in information retrieval",
    "sigmod": "international conference on management of data",
    "soda": "symposium on discrete algorithms",
    "stoc": "symposium on theory of computing",
    "uai": "uncertainty in artificial intelligence",
    "wacv": "winter conference on applications of computer vision",
    "wsdm": "web search and data mining",
    "www": "thewebconf|web conference|world wide web conference|conference on world wide web",
}
#: The commas of "... on Machine Learning, Optimization, and Data Science" end no name.
_LISTED_TOPICS = re.compile(r"(?:, [A-Za-z -]{1,40}){1,3},? and ")
_JOURNALS = {
    "ijcv": "international journal of computer vision",
    "jmlr": "journal of machine learning research",
    "pnas": "national academy of sciences|national academy of sciences of the united states of america",
    "tacl": "transactions of the association for computational linguistics",
    "tmlr": "transactions on machine learning research",
    "tpami": "pami|transactions on pattern analysis and machine intelligence",
    "vldb": "pvldb|vldb endowment|very large data bases",
}
#: The DOI prefixes of a venue's publishers. The first group issues no DOIs.
_DOI_PREFIXES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("aistats", "colm", "corl", "iclr", "mlsys", "tmlr"), ()),
    **dict.fromkeys(("acl", "eacl", "emnlp", "naacl"), ("10.18653/", "10.3115/", "10.48448/")),
    **dict.fromkeys(("cvpr", "icassp", "iccv", "icra", "iros", "tpami", "wacv"), ("10.1109/",)),
    **dict.fromkeys(("eccv", "ijcv", "miccai"), ("10.1007/", "10.1023/")),
    "aaai": ("10.1609/",),
    "icml": ("10.1145/", "10.1016/"),
    "ijcai": ("10.24963/", "10.5591/"),
    "jmlr": ("10.1162/",),
    "neurips": ("10.52202/", "10.7551/"),
    "uai": ("10.1016/",),
}
_FILLERS = frozenset(
    words("a an and at for in of on the proceedings proc annual advances adv ieee cvf acm st nd rd th")
)
_ORDINAL = re.compile(
    r"\d+(?:st|nd|rd|th)?|first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th"
    r"|twenty|thirty|forty|fifty|sixty"
)
_GENERIC = frozenset({"international", "int", "conference", "conf"})
_PREPRINT = re.compile(
    r"rxiv\b|\b(?:corr|preprints?|ssrn|research square|openreview|under review|submitted)\b"
)
_SIDE_TRACK = re.compile(
    r"\b(?:workshops?|findings|companion|tiny papers|blog\w*|datasets and benchmarks|tutorials?|demo\w*"
    r"|extended abstracts|competition|(?:cvpr|iccv|eccv)w)\b"
)
#: Series and publishers, which hold many venues and so say nothing about which.
_SERIES = re.compile(r"(?:proceedings of machine learning research|pmlr|lecture notes in|springer|curran)\b")


@dataclass(frozen=True, slots=True)
class Venue:
    #: The short name of a venue in the tables above, or empty.
    known_as: str
    #: The words of its name, and of each part of the name between commas or brackets.
    spellings: tuple[tuple[str, ...], ...]
    is_preprint: bool
    #: A workshop or another track that is published apart from the main proceedings.
    is_side_track: bool

    @property
    def is_published(self) -> bool:
        return bool(self.spellings) and not self.is_preprint

    @property
    def is_conference(self) -> bool:
        return self.known_as in _CONFERENCES

    @property
    def is_journal(self) -> bool:
        return self.known_as in _JOURNALS

    def issues(self, doi: str) -> bool | None:
        """Whether the DOI is one of its publisher's, or None if we do not know its publisher."""
        prefixes = None if self.is_side_track else _DOI_PREFIXES.get(self.known_as)
        return None if prefixes is None else doi.startswith(prefixes)


@lru_cache(maxsize=10_000)
def read_venue(name: str) -> Venue:
    text = " ".join(words(name))
    unlisted = _LISTED_TOPICS.sub(lambda topics: topics[0].replace(",", ""), name)
    parts = dict.fromkeys(_telling_words(part) for part in (name, *re.split(r"[,:;()]| - ", unlisted)))
    spellings = tuple(part for part in parts if part)
    known_as = _known_as(spellings)
    if not known_as and _SERIES.match(text):
        spellings = ()
    is_preprint = bool(_PREPRINT.search(text)) and not known_as
    return Venue(known_as, spellings, is_preprint, bool(_SIDE_TRACK.search(text)))


def _telling_words(name: str) -> tuple[str, ...]:
    undated = (re.sub(r"(?<=[a-z]{3})\d+$", "", word) for word in words(name))
    return tuple(word for word in undated if word not in _FILLERS and not _ORDINAL.fullmatch(word))


@lru_cache(maxsize=1)
def _long_names() -> list[tuple[str, tuple[str, ...]]]:
    tables = _CONFERENCES | _JOURNALS
    return [
        (short, _telling_words(name))
        for short, names in tables.items()
        for name in (short, *names.split("|"))
    ]


def _known_as(spellings: tuple[tuple[str, ...], ...]) -> str:
    """A long name must fill its part: "... on Machine Learning and Applications" is not ICML."""
    for spelling in spellings:
        for short, name in _long_names():
            if not 1 < len(name) <= len(spelling) <= len(name) + 2:
                continue
            bare = tuple(word for word in spelling if word not in _GENERIC or word in name)
            if _abbreviates(spelling, name) or _abbreviates(bare, name):
                return short
    acronyms = {name[0]: short for short, name in _long_names() if len(name) == 1}
    return next((acronyms[word] for part in spellings[:1] for word in part if word in acronyms), "")


def _abbreviates(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    return len(short) == len(long) and all(map(_shortens, short, long))


def _shortens(short: str, long: str) -> bool:
    """By cutting ("Mach.") or by contracting ("Natl.")."""
    letters = iter(long)
    is_contraction = short[0] == long[0] and short[-1] == long[-1] and all(c in letters for c in short)
    return long.startswith(short) or is_contraction


def same_venue(one: Venue, other: Venue) -> bool:
    """A workshop counts as its conference here; callers that care ask `is_side_track`."""
    if one.known_as and other.known_as:
        return one.known_as == other.known_as
    return any(
        _names_the_same(a.spellings[0], part) for a, b in ((one, other), (other, one)) for part in b.spellings
    ) or any(len(part) > 2 and part in other.spellings for part in one.spellings)


def may_be_acronym(one: str, other: str) -> bool:
    """Whether one name is short and made of the other's letters, as "USENIX ATC" and "S&P" are."""
    venues = (read_venue(one), read_venue(other))
    if any(venue.known_as or not venue.spellings for venue in venues):
        return False
    short = min(("".join(venue.spellings[0]) for venue in venues), key=len)
    letters = iter("".join(words(max(one, other, key=len))))
    return len(short) <= LONGEST_ACRONYM and all(letter in letters for letter in short)


def _names_the_same(whole: tuple[str, ...], part: tuple[str, ...]) -> bool:
    one, other = ([word for word in name if word not in _GENERIC] for name in (whole, part))
    if len(one) == len(other) and all(
        _shortens(a, b) or _shortens(b, a) for a, b in zip(one, other, strict=True)
    ):
        # Machine Learning is a journal, and not short for the Conference on Machine Learning.
        return len(one) > 2 or (bool(one) and _GENERIC.isdisjoint(whole) == _GENERIC.isdisjoint(part))
    initials = {"".join(word[0] for word in name) for name in (part, other) if len(name) > 1}
    return bool(initials & set(whole)) or (len(one) > 2 and " ".join(one) in " ".join(other))
