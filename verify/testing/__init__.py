"""For the test suite of a tree library.

The assertions raise a plain `AssertionError`, so they work in any test runner. Only the three
strategies need Hypothesis.
"""

from verify.oracle.conform.examples import Example
from verify.oracle.conform.search import SkipTable
from verify.testing.scores import assert_score, check_score
from verify.testing.strategies import class_counts, split_counts, tables
from verify.testing.trees import assert_tree, check_learner

__all__ = [
    "Example",
    "SkipTable",
    "assert_score",
    "assert_tree",
    "check_learner",
    "check_score",
    "class_counts",
    "split_counts",
    "tables",
]
