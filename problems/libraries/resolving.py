"""Chooses versions of libraries that go together, as pip would."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from resolvelib import (
    AbstractProvider,
    BaseReporter,
    ResolutionImpossible,
    ResolutionTooDeep,
    Resolver,
)
from unearth import Link

from problems.libraries import python_series
from problems.libraries.errors import LibraryError
from problems.libraries.index import Index

MAX_ROUNDS = 2000
_Key = tuple[str, frozenset[str]]


class Release(NamedTuple):
    name: str
    extras: frozenset[str]
    version: str
    link: Link


def resolve(
    index: Index, requirements: Iterable[Requirement], python: str, preferred: Mapping[str, str]
) -> list[Release]:
    """One for each library, sorted. `preferred` has versions to take where they will do."""
    provider = _Provider(index, python, preferred)
    resolver = Resolver(provider, BaseReporter[Requirement, Release, _Key]())
    try:
        chosen = resolver.resolve(provider.applicable(requirements), MAX_ROUNDS).mapping
    except ResolutionImpossible as error:
        asked: dict[tuple[str, str], str] = {}  # Of a library's many versions, the first tried.
        for needed, by in error.causes:
            wanted = f"{needed.name}{needed.specifier}"
            said = f"{wanted} (for {by.name} {by.version})" if by else wanted
            asked.setdefault((needed.name, by.name if by else wanted), said)
        unmet = " and ".join(asked.values())
        raise LibraryError(
            f"The package index has nothing for Python {python} that meets {unmet}."
        ) from None
    except ResolutionTooDeep:
        raise LibraryError("No versions were found that go together. State more of them.") from None
    return sorted((each for each in chosen.values() if not each.extras), key=lambda each: each.name)


class _Provider(AbstractProvider[Requirement, Release, _Key]):
    """A library with extras counts as another, which needs the same version of the plain one."""

    def __init__(self, index: Index, python: str, preferred: Mapping[str, str]) -> None:
        self._index, self._python, self._preferred = index, python, preferred
        self._markers = {
            "python_version": python_series(python),
            "python_full_version": python,
            "implementation_version": python,
        }

    def applicable(
        self, requirements: Iterable[Requirement], extras: Iterable[str] = ()
    ) -> list[Requirement]:
        cases = [self._markers | {"extra": extra} for extra in ("", *extras)]
        return [r for r in requirements if not r.marker or any(map(r.marker.evaluate, cases))]

    def identify(self, requirement_or_candidate: Requirement | Release) -> _Key:
        named = requirement_or_candidate
        return canonicalize_name(named.name), frozenset(named.extras)

    def get_preference(
        self,
        identifier: _Key,
        resolutions: Any,
        candidates: Any,
        information: Mapping[_Key, Iterator[Any]],
        backtrack_causes: Sequence[Any],
    ) -> tuple[bool, bool, str]:
        """Those in conflict and those with an exact version go first, which saves downloads."""
        in_conflict = {self.identify(cause.requirement) for cause in backtrack_causes}
        is_exact = any(_is_exact(each.requirement.specifier) for each in information[identifier])
        return identifier not in in_conflict, not is_exact, identifier[0]

    def find_matches(
        self,
        identifier: _Key,
        requirements: Mapping[_Key, Iterator[Requirement]],
        incompatibilities: Mapping[_Key, Iterator[Release]],
    ) -> list[Release]:
        (name, extras), allowed = identifier, SpecifierSet()
        for requirement in requirements[identifier]:
            allowed &= requirement.specifier
        preferred, links = self._preferred.get(name), dict[str, Link]()
        for offer in self._index.offers(name, self._python):
            if not offer.link.is_yanked or _is_exact(allowed) or offer.version == preferred:
                links.setdefault(offer.version or "", offer.link)
        failed = {release.version for release in incompatibilities[identifier]}
        versions = sorted(allowed.filter(links), key=lambda version: version != preferred)
        return [Release(name, extras, v, links[v]) for v in versions if v not in failed]

    def is_satisfied_by(self, requirement: Requirement, candidate: Release) -> bool:
        return requirement.specifier.contains(candidate.version, prereleases=True)

    def get_dependencies(self, candidate: Release) -> list[Requirement]:
        needed = self.applicable(self._index.needs(candidate.link).to_run, candidate.extras)
        plain = Requirement(f"{candidate.name}=={candidate.version}")
        return [plain, *needed] if candidate.extras else needed


def _is_exact(allowed: SpecifierSet) -> bool:
    return any(each.operator in ("==", "===") and "*" not in each.version for each in allowed)
