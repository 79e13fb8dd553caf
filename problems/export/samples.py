"""The files that show a sample, or offer it for download, otherwise than it is judged."""

from problems.export.archive import Archive
from problems.model import Problem, Sample, Test


def write_samples(archive: Archive, problem: Problem, stems: dict[str, Test]) -> None:
    """`stems` has the tests in data/sample, by their paths with no ending."""
    left = dict(stems)
    for number, sample in enumerate(problem.samples, 1):
        same = (stem for stem, test in left.items() if test.input == sample.download("input"))
        in_its_place = left if len(stems) == len(problem.samples) else ()
        stem = next(same, None) or next(iter(in_its_place), f"data/sample/example-{number:03}")
        test = left.pop(stem, None)
        # An interactive test's own files are never shown.
        files = _files_of(sample, None if problem.interactor else test)
        for ending, digest in files.items():
            archive.add_stored(stem + ending, digest)
        if files.keys() - {".interaction"}:
            archive.warn(
                "Samples that differ from their tests are in .statement and .download files, "
                "which a judge that reads only the legacy format will not show."
            )


def _files_of(sample: Sample, test: Test | None) -> dict[str, str]:
    files = {".interaction": sample.interaction}
    for part, ending, judged in (
        ("input", ".in", test and test.input),
        ("output", ".ans", test and test.answer),
    ):
        shown, download = getattr(sample, part), sample.download(part)
        if (shown or judged, download) != (judged, judged):
            files |= {f"{ending}.statement": shown, f"{ending}.download": download}
    return {ending: digest for ending, digest in files.items() if digest}
