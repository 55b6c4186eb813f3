import pytest

from splitter import sources
from splitter.document.errors import SplitError


@pytest.fixture
def fetch(allowed):
    """`sources.fetch` under the module's `allowed` prefixes, with plain defaults."""

    def call(url, allowed=allowed, **changes):
        options = {"max_bytes": 2**24, "headers": {}, "instance_credentials": False, "progress": lambda _: None}
        return sources.fetch(url, sources.AllowList(allowed, "crm"), **options | changes)

    return call


@pytest.fixture
def listing(allowed):
    """The sorted paths under a folder, or the error."""

    def call(url):
        try:
            return sorted(sources.list_folder(url, sources.AllowList(allowed, "crm"), instance_credentials=False))
        except SplitError as error:
            return error

    return call


@pytest.fixture
def failure(fetch):
    """The error that a fetch raises."""

    def call(url, **changes):
        with pytest.raises(SplitError) as caught:
            fetch(url, **changes)
        return caught.value

    return call
