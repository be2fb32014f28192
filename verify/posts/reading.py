"""A post, as it stands, read into claims."""

from pathlib import Path

from verify.checking.claims import Source
from verify.data.table import Table
from verify.errors import InputError
from verify.posts.definitions.finder import with_definitions
from verify.posts.formats.blocks import Line
from verify.posts.formats.document import Document, read_document
from verify.posts.meaning.claiming import Interpretation
from verify.posts.meaning.directions import Directions
from verify.posts.meaning.placing import Placer
from verify.posts.meaning.pruning import PruningReader
from verify.posts.notation.reader import statements_of
from verify.posts.pages import with_pages_considered
from verify.posts.tables.candidates import candidates_for, printed_tables


def read_post(
    path: str | Path, *, data: Table | None = None, encoding: str | None = None
) -> Source:
    """`data` is the table that the post is about; without it, the reader looks for one."""
    document, file = read_document(path, encoding), Path(path)
    try:
        printed = printed_tables(document)
        candidates = candidates_for(document, printed, data)
        directions = Directions(document, candidates, file.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    labels = [label for candidate in candidates for label in candidate.table.target.values]
    statements = statements_of(document, [shown.grid for shown in printed], labels)
    locate = document.origin.locate
    held_out = [PruningReader(c, document.words) for c in candidates if c.training is not None]
    interpretation = Interpretation(
        Placer(candidates, printed, directions, locate),
        next(iter(held_out), None),
        directions,
        locate,
    )
    claims = with_pages_considered(tuple(interpretation.claims(statements)), document)
    claims = with_definitions(claims, document, directions.silences)
    return Source(
        str(path),
        claims,
        _title(document),
        tables=interpretation.tables(),
        text=document.origin.text,
        output=document.output,
        pages=document.pages,
    )


def _title(document: Document) -> str:
    for block in document.blocks:
        if isinstance(block, Line) and block.heading == 1:
            typed = document.origin.printed(block.text)
            # As typed, with its own punctuation, unless that holds markup.
            return (typed if len(typed) == len(block.text.text) else block.text.text)[:200]
    return ""
