"""Languages as data. The server imports this too, so nothing here may import the sandbox."""

from judge.languages.definition import load_languages
from judge.protocol import LanguageOffer


def builtin_offers() -> list[LanguageOffer]:
    """What a site may expect of its workers before any has reported."""
    return [language.offer(version="") for language in load_languages(None).values()]
