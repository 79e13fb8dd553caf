"""Schemathesis makes up requests from the OpenAPI description, well formed and not."""

import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error

from tests.web.harness import on_both_databases

EXAMPLES = 12


@on_both_databases
def test_no_request_ends_in_a_server_error(web, admin, host):
    number = host().join(admin).submit(admin, "AC")
    real = {"slug": "cup", "submission_id": number}
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", web.app)
    operations = [each.ok() for each in schema.get_all_operations()]
    statuses = set()
    for operation in operations:

        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
        @given(st.one_of(operation.as_strategy(mode) for mode in GenerationMode), st.booleans())
        def try_it(case, names_real_things):
            if names_real_things and case.path_parameters:
                case.path_parameters |= {k: v for k, v in real.items() if k in case.path_parameters}
            headers = {"Authorization": f"Bearer {admin.token}"}
            response = case.call_and_validate(
                headers=headers, params={"stream": "false"}, checks=[not_a_server_error]
            )
            statuses.add(response.status_code)

        try_it()
    assert {200, 400, 404} <= statuses
