"""Finds programs that are alike, as evidence for a person to read. No Flask and no SQL.

    pairs = find_pairs([Program("ada", "python3", text), ...], starter=[handed_out])

`side_by_side` in web/pages/templates/similarity.html shows a pair, with css/similarity.css.
"""

from web.core.similarity.pairs import Match, Pair, Program, find_pairs, starter_texts

__all__ = ["Match", "Pair", "Program", "find_pairs", "starter_texts"]
