import pytest

from holdsup.audit.folder import Folder
from holdsup.audit.results.collection import read_results


@pytest.fixture
def results(package):
    """Read the results of a package made of the given files."""
    return lambda files: read_results(Folder(package(files)))


@pytest.fixture
def values(results):
    """The values of a package by their names, such as "ridge/accuracy". Single repeats are left out."""

    def by_name(files):
        facts = (fact for fact in results(files).facts if not fact.replicate)
        return {"/".join((*fact.names, *fact.qualifiers)): round(fact.value, 6) for fact in facts}

    return by_name
