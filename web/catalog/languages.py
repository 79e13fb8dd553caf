"""The languages in which a problem may be solved on this site."""

from sqlalchemy.orm import Session

from judge.protocol import LanguageOffer
from problems.languages import allowed_languages
from problems.model import Problem
from web.jobs.workers import offered_languages


def languages_for(db: Session, problem: Problem) -> dict[str, LanguageOffer]:
    allowed = allowed_languages(problem)
    offers = offered_languages(db)
    return {id_: offer for id_, offer in offers.items() if not allowed or id_ in allowed}
