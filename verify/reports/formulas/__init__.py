"""Formulas for readers: laid out once as `Math`, then written as plain text, LaTeX or MathML.

>>> from verify.trees.quantities import Quantity
>>> from verify.trees.working import impurity_working
>>> entropy = impurity_working(Quantity.ENTROPY, (1, 2))
>>> print(plain(chain(entropy).math))
Ent(D) = −(1/3 × log₂(1/3) + 2/3 × log₂(2/3)) = log₂(3) − 2/3 ≈ 0.918
"""

from verify.reports.formulas.boxes import Math
from verify.reports.formulas.chains import Equation, by_value, chain
from verify.reports.formulas.layout import formula
from verify.reports.formulas.names import NOTATIONS, Names
from verify.reports.formulas.writers import latex, mathml, plain

__all__ = [
    "NOTATIONS",
    "Equation",
    "Math",
    "Names",
    "by_value",
    "chain",
    "formula",
    "latex",
    "mathml",
    "plain",
]
