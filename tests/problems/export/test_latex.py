import pytest

from problems.export.latex import markdown_to_latex


@pytest.mark.parametrize(
    ("markdown", "latex"),
    [
        ("100% of $a_i$ & *b*", r"100\% of $a_i$ \& \emph{b}"),
        (r"`\input{x}`", r"\texttt{\textbackslash{}input\{x\}}"),
        ("## Input", r"\section*{Input}"),
        ("$$x^2$$", r"\[x^2\]"),
        ("1. one\n2. two", "\\begin{enumerate}\n\\item one"),
        ("| a | b |\n|-|-:|\n| 1 | 2 |", "{lr}\n\\textbf{a} & \\textbf{b} \\\\\n\\hline\n1 & 2"),
        ("![](map.png)", "{map.png}"),
        ("See[^1].\n\n[^1]: Here.", r"See\footnote{Here.}."),
    ],
)
def test_markdown_becomes_latex(markdown, latex):
    warnings = []
    assert latex in markdown_to_latex(markdown, warnings.append)
    assert warnings == []


def test_a_picture_that_latex_cannot_show_is_described():
    warnings = []
    assert "(Picture: A map)" in markdown_to_latex("![A map](map.svg)", warnings.append)
    assert "map.svg" in warnings[0]
