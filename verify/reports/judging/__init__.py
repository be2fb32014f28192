"""Judgements and conformance runs, as text, Markdown and JSON."""

from verify.reports.judging.prose import judgement_markdown, judgement_text
from verify.reports.judging.records import judgement_json

__all__ = ["judgement_json", "judgement_markdown", "judgement_text"]
