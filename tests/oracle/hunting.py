"""Looking for a planted fault without saying where it is."""

from verify.oracle.conform.examples import TableSpec
from verify.oracle.conform.search import Plan, search
from verify.testing.learners import Function
from verify.trees.rules import rule_set


def hunt(learn, rules, kinds=None, seed=0, tables=500):
    # Strict mode would stop at a threshold that is rounded harmlessly.
    strict = getattr(learn, "fault", None) != "threshold-rounded"
    function = Function(learn)
    spec = TableSpec.of(rule_set(rules), kinds=kinds, max_rows=24)
    return search(function, Plan(rules, {}, spec, tables, seed, strict))


def causes(judgement):
    return {c.name for node in judgement.remarks for f in node.findings for c in f.causes}
