import json
from http.client import HTTPConnection

import pytest


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_client_that_sends_everything_first_still_gets_the_cause(site, is_chunked):
    body = json.dumps({"problem": "excavation", "source": "x" * (20 << 20)}).encode()
    connection = HTTPConnection("127.0.0.1", site.port)
    headers = {"Authorization": f"Bearer {site.admin_token}"}
    connection.request("POST", "/api/v1/submissions", [body] if is_chunked else body, headers)
    response = connection.getresponse()
    assert response.status == 413
    assert "256 KiB" in json.load(response)["error"]
    connection.close()
