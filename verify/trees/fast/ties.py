"""Exact ties between many splits at once, in integers."""

from collections.abc import Hashable

import numpy as np

from verify.trees.fast.bounds import Array
from verify.trees.quantities import Quantity


def signatures(counts: Array, impurity: Quantity, ratio: bool) -> list[Hashable]:
    """Splits of one node with equal signatures have exactly equal scores.

    `counts[class, branch, split]` are whole and below 2**53. A score depends only on the class
    weights of the known rows, in any order; on the mass left in the branches; and, for a ratio, on
    the branches' sizes. If all known rows are of one class, every score is 0.
    """
    known, sizes = counts.sum(axis=1), counts.sum(axis=0)
    masses: list[Hashable] = [None] * known.shape[1]
    families = [known]
    if impurity is Quantity.GINI:
        masses = _gini_purities(counts, sizes)
    elif impurity is Quantity.ERROR:
        masses = counts.max(axis=0).sum(axis=0).tolist()
    else:
        # The mass is a sum of ±x·log2(x) over these, in which a pure branch cancels.
        mixed = counts.max(axis=0) < sizes
        families += [(counts * mixed).reshape(-1, known.shape[1]), sizes * mixed]
        families += [sizes] * ratio
    varied = (known.max(axis=0) < known.sum(axis=0)).tolist()
    parts = zip(varied, masses, _multisets(families), strict=True)
    return [(mass, terms) if is_varied else None for is_varied, mass, terms in parts]


def _multisets(families: list[Array]) -> list[bytes]:
    """By split: the numbers above 0 in each of up to four arrays [number, split]."""
    tagged = [np.where(part, 4 * part + tag, 0) for tag, part in enumerate(families)]
    ordered = np.ascontiguousarray(np.concatenate(tagged).T)
    ordered.sort(axis=1)
    longest = max(1, np.count_nonzero(ordered, axis=1).max())
    descending = np.ascontiguousarray(ordered[:, ::-1][:, :longest])
    # Read as strings, the rows lose their trailing zeros, so that their widths do not matter.
    found: list[bytes] = descending.view(f"S{8 * longest}").ravel().tolist()
    return found


def _gini_purities(counts: Array, sizes: Array) -> list[Hashable]:
    """Σ count² / size over the branches, in lowest terms: the known weight less the mass."""
    # With b branches and n rows, numerator and denominator stay below n**(b + 1).
    if int(sizes.sum(axis=0).max()).bit_length() * (len(sizes) + 1) > 62:
        counts, sizes = counts.astype(object), sizes.astype(object)
    top, bottom = 0, 1
    for squares, size in zip((counts * counts).sum(axis=0), np.maximum(sizes, 1), strict=True):
        top, bottom = top * size + squares * bottom, bottom * size
    shared = np.gcd(top, bottom)
    return list(zip((top // shared).tolist(), (bottom // shared).tolist(), strict=True))
