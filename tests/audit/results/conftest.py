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
        single = (result for result in results(files).values if not result.place.repeat)
        return {"/".join((*result.names, *result.qualifiers)): round(result.value, 6) for result in single}

    return by_name
