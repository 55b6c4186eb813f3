import pytest
from pydantic import ValidationError

from splitter.jobs.messages import Answer, Submit


@pytest.mark.parametrize(
    ("model", "fields"),
    [
        (Answer, {"token": "a", "pages": [1] * 1000}),
        (Submit, {"business": "crm", "job_id": "a", "then": [1] * 1000}),
        (Submit, dict.fromkeys(map(str, range(1000)), 1)),
        (Submit, {"business": "crm", "job_id": "a", "source": dict.fromkeys(map(str, range(1000)), 1)}),
    ],
)
def test_a_thousand_faults_make_one_error(model, fields):
    with pytest.raises(ValidationError) as raised:
        model.model_validate(fields)
    assert raised.value.error_count() == 1
