"""What a student might do to a copy. None of it uses the similarity code's own scanner."""

import ast
import builtins
import random
import re

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name, String


def renamed(text, language, rng):
    """Library names change too, so the result need not compile."""
    new = {}

    def rename(word):
        if word[0] not in new:
            new[word[0]] = f"{rng.choice(['tmp', 'my', 'x', 'value'])}{len(new)}"
        return new[word[0]]

    pieces = _pieces(text, language)
    kept = set(dir(builtins)) if language == "python3" else set()
    names = {word for kind, word in pieces if kind in Name and kind not in Name.Builtin} - kept
    return "".join(
        word
        if kind in String or (kind in Comment and not _is_macro(kind, word))
        else re.sub(r"\w+", lambda found: rename(found) if found[0] in names else found[0], word)
        for kind, word in pieces
    )


def reformatted(text, language, rng):
    """Other line breaks, spaces and comments."""
    if language == "python3":
        lines = ast.unparse(ast.parse(text)).split("\n")
        return "\n".join(line + rng.choice(["", "", "\n", "  # it's mine"]) for line in lines)
    return "".join(
        word + rng.choice([" ", "\n", "\n\t", " /* it's mine */ ", ' // "mine\n'])
        if word in (";", "{", "}", ",") and kind not in String and kind not in Comment
        else word
        for kind, word in _pieces(text, language)
    )


def reordered(text, language, rng):
    """Functions, or a class's members, from last to first."""
    if language == "python3":
        tree = ast.parse(text)
        functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
        tree.body = [functions.pop() if isinstance(n, ast.FunctionDef) else n for n in tree.body]
        return ast.unparse(tree)
    blocks, depth, level = [""], 0, int(language == "java")
    for kind, word in _pieces(text, language):
        blocks[-1] += word
        if word in ("{", "}") and kind not in String and kind not in Comment:
            depth += 1 if word == "{" else -1
            if depth == level:
                blocks.append("")
    return "\n".join([*blocks[:level], *reversed(blocks[level:-1]), blocks[-1]])


def padded(text, language, rng, share=0.2):
    """An idle statement after this share of the statements."""
    if language == "python3":
        tree = ast.parse(text)
        for node in list(ast.walk(tree)):
            body = getattr(node, "body", None)
            for place in range(len(body), 0, -1) if isinstance(body, list) else ():
                if rng.random() < share:
                    body.insert(place, ast.parse(f"idle{place} = {rng.randrange(99)}").body[0])
        return ast.unparse(tree)

    def pad(end):
        return end[0] + f"int idle{end.start()} = {rng.randrange(99)};\n" * (rng.random() < share)

    return re.sub(r";[ \t]*\n", pad, text)


def disguised(text, language, rng=None):
    rng = rng or random.Random(0)
    for disguise in (reordered, reformatted, renamed):
        text = disguise(text, language, rng)
    return text


def _pieces(text, language):
    return list(get_lexer_by_name(language).get_tokens(text))


def _is_macro(kind, word):
    return kind is Comment.Preproc and word.lstrip().startswith("define")
