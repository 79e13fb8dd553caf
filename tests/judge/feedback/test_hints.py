import pytest

from judge.feedback.hints import output_hint
from judge.source import EncodingDoubt


@pytest.mark.parametrize(
    ("output", "answer", "is_prompt"),
    [
        ("Enter two numbers 3", "3", True),
        ("How many? 3", "3", True),
        ("a = b = 3", "3", True),
        ("Zahl (ganz): 3", "3", True),
        ("请输入：3", "3", True),
        ("> 3", "3", True),
        ("Enter a number: Sum: 3", "Sum: 3", True),
        ("Sum: 4", "Sum: 3", False),
        ("Case #1: 4", "Case #1: impossible", False),
        ("12:30", "12:31", False),
        ("NO", "YES", False),
        ("", "3", False),
    ],
)
def test_only_what_looks_like_a_prompt_gets_the_hint(output, answer, is_prompt):
    assert (
        "Prompts" in output_hint(output.encode(), answer.encode(), EncodingDoubt.NONE)
    ) == is_prompt
