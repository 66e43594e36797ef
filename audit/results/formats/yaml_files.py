"""YAML, with Python's tags read as plain data."""

from typing import Any

from holdsup.audit.results.documents import Document
from holdsup.audit.results.formats import TextFormat
from holdsup.core.errors import DamagedFileError

#: What a file's aliases and merges may stand for.
MOST_VALUES = 150_000


@TextFormat(r"\.ya?ml", cost=10, may_be_prose=True)
def read_yaml(text: str, into: Document) -> None:
    import yaml

    class Loader(yaml.SafeLoader):
        """Reads the tags that `yaml.dump` writes for Python objects as plain data."""

        def flatten_mapping(self, node: yaml.MappingNode) -> None:
            super().flatten_mapping(node)
            if len(node.value) > MOST_VALUES:  # Merges of merges grow exponentially.
                raise DamagedFileError(f"it holds more than {MOST_VALUES:,} values")

    def untagged(loader: Loader, _: str, node: yaml.Node) -> Any:
        if isinstance(node, yaml.SequenceNode):
            return loader.construct_sequence(node, deep=True)
        return loader.construct_mapping(node, deep=True) if isinstance(node, yaml.MappingNode) else node.value

    Loader.add_multi_constructor("", untagged)
    try:
        documents = list(yaml.load_all(text.replace("\u00a0", " "), Loader))
        if "*" in text and _expanded_size(documents, {}) > MOST_VALUES + len(text):
            raise DamagedFileError(f"its aliases stand for more than {MOST_VALUES:,} values")
    except yaml.MarkedYAMLError as error:
        line, column = (error.problem_mark.line, error.problem_mark.column) if error.problem_mark else (0, 0)
        raise DamagedFileError(f"it is not valid YAML ({error.problem})", line + 1, column + 1) from error
    except (yaml.YAMLError, RecursionError, ValueError, AttributeError, LookupError, TypeError) as error:
        # A value that does not fit its tag, as in `!!bool 3`, fails inside PyYAML in any of these ways.
        raise DamagedFileError("it is not valid YAML") from error
    into.add(documents[0] if len(documents) == 1 else documents)


def _expanded_size(data: object, known: dict[int, int]) -> int:
    """How many values there are with every alias spelt out, counted without spelling them out."""
    if not isinstance(data, dict | list):
        return 1
    if id(data) not in known:
        known[id(data)] = 1  # It may hold itself.
        inner = data.values() if isinstance(data, dict) else data
        known[id(data)] += sum(_expanded_size(item, known) for item in inner)
    return known[id(data)]
