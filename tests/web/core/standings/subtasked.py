"""The problem `parts`, whose subtasks are worth 30 and 70, and reports for it."""

from decimal import Decimal

from problems import model

WORTH = {"small": 30, "large": 70}


def add_subtasked_problem(web):
    digest = web.site.store.add(b"1\n")
    groups = tuple(
        model.Group(
            name=name,
            members=(
                model.Test(name=f"{name}/1", input=digest, answer=digest, accept_score=worth),
            ),
            score_rule="min",
            max_score=worth,
        )
        for name, worth in WORTH.items()
    )
    web.add_problem("parts", scored=True, root=model.Group(members=groups))


def scored(*scores):
    groups = [
        {"name": name, "verdict": "AC" if score == worth else "WA", "score": str(score)}
        for (name, worth), score in zip(WORTH.items(), scores, strict=True)
    ]
    total = sum(Decimal(group["score"]) for group in groups)
    return {"score": str(total), "max_score": 100, "groups": groups}
