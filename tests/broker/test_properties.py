import pytest

from splitter.broker.properties import Properties, for_dead_letter, traceparent_of
from tests.support.samples import TRACEPARENT


@pytest.mark.parametrize("value", ["x" * 130_000, 2**64 - 1])
def test_headers_that_cannot_be_sent_again_do_not_keep_a_letter_from_the_dead_queue(value):
    letter = for_dead_letter(Properties(headers={"odd": value}, user_id="crm"), "submit", "Why.")
    assert letter.headers == {"x-reason": "Why.", "x-routing-key": "submit", "x-user-id": "crm"}
    assert len(letter.marshal()) < 200


def test_a_sender_cannot_forge_its_user_in_a_dead_letter():
    assert "x-user-id" not in for_dead_letter(Properties(headers={"x-user-id": "crm"}), "submit", "Why.").headers


@pytest.mark.parametrize(
    ("value", "taken"),
    [(TRACEPARENT, True), (TRACEPARENT.encode(), True), (TRACEPARENT + "\r\nHost: x", False), (7, False)],
)
def test_only_a_well_formed_traceparent_is_passed_on(value, taken):
    assert traceparent_of(Properties(headers={"traceparent": value})) == (TRACEPARENT if taken else None)
