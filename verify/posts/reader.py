"""A post, as it stands, read into claims."""

from dataclasses import replace
from pathlib import Path

from verify.checking.claims import Source
from verify.data.table import Table
from verify.errors import InputError
from verify.posts.definitions.finder import with_definitions
from verify.posts.formats.blocks import Line
from verify.posts.formats.document import Document, read_document
from verify.posts.mentions.reader import mentions_of
from verify.posts.pages import with_pages_considered
from verify.posts.subjects.claims import Claims
from verify.posts.subjects.descriptions import with_descriptions
from verify.posts.subjects.directions import Directions
from verify.posts.subjects.node_sizes import with_sizes_considered
from verify.posts.subjects.outputs import with_outputs_considered
from verify.posts.subjects.revision import Revision
from verify.posts.subjects.series.claims import SeriesClaims
from verify.posts.subjects.series.fingerprints import books_by_figures
from verify.posts.subjects.tables.candidates import candidates_for, printed_tables
from verify.posts.subjects.track_record import by_track_record


def read_post(
    path: str | Path, *, data: Table | None = None, encoding: str | None = None
) -> Source:
    """`data` is the table that the post is about; without it, the reader looks for one."""
    document = read_document(path, encoding)
    if data is not None:
        document = replace(document, is_all_on_topic=True)
    try:
        printed = printed_tables(document)
        candidates = candidates_for(document, printed, data)
        directions = Directions(document, candidates, Path(path).parent)
    except InputError as error:
        raise error.at(path) from None
    tables = (c.table for c in candidates if not c.table.target_is_measurement)
    labels = [label for table in tables for label in table.target.values]
    mentions, numerals = mentions_of(document, [shown.grid for shown in printed], labels)
    claims = Claims(document, mentions, candidates, directions)
    stated = by_track_record(list(claims))
    candidates = [
        *candidates,
        *books_by_figures(numerals, Revision(stated, directions), candidates),
    ]
    series = SeriesClaims(numerals, candidates, directions, claims.miscounts)
    revised = with_sizes_considered(series.among(stated))
    revised = with_outputs_considered(revised, document, directions)
    revised = series.summing_up(revised, document.output)
    revised = list(with_descriptions(revised, document, directions))
    found = with_pages_considered(revised, document)
    found = with_definitions(found, document, directions.silences)
    return Source(
        str(path),
        found,
        _title(document),
        tables=claims.tables(revised, candidates),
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
