import json
import re

from tests.web.harness import words


def test_the_description_covers_every_route_and_resolves(web):
    description = web.visitor.api("openapi.json").json
    routes = {
        re.sub(r"<(?:int:)?(\w+)>", r"{\1}", rule.rule)
        for rule in web.app.url_map.iter_rules()
        if rule.rule.startswith("/api/v1/") and not rule.rule.endswith(".json")
    }
    assert set(description["paths"]) == routes
    referred = set(re.findall(r"#/components/schemas/([^\"]+)", json.dumps(description)))
    assert referred <= set(description["components"]["schemas"])
    page = words(web.visitor.get("/docs/api"))
    assert all(route in page for route in routes)


def test_wrong_addresses_and_methods_get_json_errors(web):
    missing, refused = web.visitor.api("nothing"), web.visitor.api("problems", {})
    assert (missing.status_code, list(missing.json)) == (404, ["error"])
    assert (refused.status_code, list(refused.json)) == (405, ["error"])
    assert "GET" in refused.headers["Allow"]
