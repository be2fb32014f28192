"""Judgements and conformance runs, as text, Markdown and JSON."""

from verify.reports.judging.prose import judgement_markdown, judgement_text
from verify.reports.judging.records import judgement_json
from verify.reports.judging.sentences import Voice

__all__ = ["WRITERS", "Voice"]

WRITERS = {"text": judgement_text, "md": judgement_markdown, "json": judgement_json}
