"""problem.xml, with faults that name the element."""

import posixpath
import re
from decimal import Decimal
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from problems.reading.reader import Reader

DESCRIPTOR_FILE = "problem.xml"


class Descriptor:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        content = reader.read(DESCRIPTOR_FILE, 16 << 20).lstrip()
        try:
            self.root: Element = ElementTree.fromstring(content)
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            reader.faults.refuse(DESCRIPTOR_FILE, f"is not valid XML: {error}")
        testsets = self.root.findall("judging/testset")
        if not testsets:
            reader.faults.refuse(DESCRIPTOR_FILE, "is not Polygon's: it has no judging/testset")
        self.judging = self.root.findall("judging")[0]
        self.testset = next((each for each in testsets if each.get("name") == "tests"), testsets[0])
        for other in testsets:
            if other is not self.testset:
                self.warn(f"the test set `{other.get('name')}` is not judged")

    def error(self, message: str) -> None:
        self.reader.faults.error(DESCRIPTOR_FILE, message)

    def warn(self, message: str) -> None:
        self.reader.faults.warn(DESCRIPTOR_FILE, message)

    def limit(self, tag: str, maximum: int) -> int:
        text = (self.testset.findtext(tag) or "").strip()
        if re.fullmatch(r"[0-9]{1,18}", text) and 0 < int(text) <= maximum:
            return int(text)
        self.error(f"<{tag}> should be a whole number from 1 to {maximum}, not `{text[:30]}`")
        return 1

    def points(self, element: Element) -> Decimal | None:
        text = element.get("points")
        if text is None:
            return None
        if re.fullmatch(r"[0-9]{1,15}(\.[0-9]{1,20})?(E-?[0-9])?", text):
            return Decimal(text.removesuffix(".0"))
        self.error(f"the points of a <{element.tag}> should be a number, not `{text[:30]}`")
        return None

    def numbered_path(self, testset: Element, kind: str, number: int) -> str:
        """The path of a test's "input", "output" or "answer"."""
        pattern = testset.findtext(f"{kind}-path-pattern")
        if pattern is None:
            pattern = "tests/%02d.a" if kind == "answer" else "tests/%02d"
        return self.path(re.sub(r"%0?\d?d", lambda field: field[0] % number, pattern.strip()))

    def path(self, given: str) -> str:
        return self.reader.tree.find(posixpath.normpath(given.replace("\\", "/")))
