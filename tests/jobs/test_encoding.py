import json

import pytest

from splitter.jobs.encoding import MAX_CONTAINERS, MAX_VALUES, TooComplexError, compact, compact_large, parse


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lists_and_objects_are_counted_before_they_are_parsed(encoding):
    most = [{}] * (MAX_CONTAINERS - 1)
    assert parse(json.dumps(most).encode(encoding)) == most
    for value in [*most, []], [0] * (MAX_VALUES + 2):
        with pytest.raises(TooComplexError):
            parse(json.dumps(value).encode(encoding))


def test_brackets_in_strings_do_not_count_whatever_is_escaped():
    value = ["\\", '"[{,\\' * MAX_VALUES]
    assert parse(json.dumps(value).encode()) == value
    with pytest.raises(TooComplexError):
        parse(json.dumps(['\\"\\', *[[]] * MAX_CONTAINERS]).encode())


def test_a_large_value_is_encoded_as_a_small_one_is():
    text = '"\\\0\ud83d😀合\n' * 200_000
    value = {"text": text, "pages": [text, ""], "more": {"a": [1.5, None]}}
    assert compact_large(value) == compact(value)
