"""A client of our event feed."""

import json

REFERENCES = {
    "team_id": "teams",
    "from_team_id": "teams",
    "to_team_id": "teams",
    "team_ids": "teams",
    "group_ids": "groups",
    "problem_id": "problems",
    "language_id": "languages",
    "submission_id": "submissions",
    "judgement_type_id": "judgement-types",
    "reply_to_id": "clarifications",
}


def apply_events(held, lines):
    """Returns the last token. Fails if an event refers to something that has not come."""
    token = None
    for event in map(json.loads, lines):
        objects, data, token = held.setdefault(event["type"], {}), event["data"], event["token"]
        if data is None:
            objects.pop(event["id"], None)
        else:
            objects[event["id"]] = data
            assert_references_hold(held, data)
    return token


def assert_references_hold(held, data):
    for name, kind in REFERENCES.items():
        value = data.get(name) or []
        assert set(value if isinstance(value, list) else [value]) <= set(held.get(kind, ()))


class Follower:
    def __init__(self, person, options=""):
        self.person, self.options = person, options
        self.held, self.text, self.token = {}, "", ""

    def catch_up(self):
        route = f"contests/cup/event-feed?stream=false&since_token={self.token}{self.options}"
        response = self.person.api(route)
        assert response.status_code == 200, response.text
        self.text += response.text
        self.token = apply_events(self.held, response.text.splitlines()) or self.token
        for objects in self.held.values():
            for data in objects.values():
                assert_references_hold(self.held, data)
        return self.held
