"""Proven bounds on logarithms, in integer arithmetic.

A bound at `bits` is a pair of integers (low, high) with low <= value * 2**bits <= high.
Nothing here relies on the platform's floating-point library or on shared precision.
"""

from functools import lru_cache


def _atanh_bounds(p: int, q: int, bits: int) -> tuple[int, int]:
    """Bounds on atanh(z) = z + z³/3 + z⁵/5 + ... for z = p/q in [0, 1/3].

    Proof. Every step rounds down, so `total` is a lower bound. If `power` lacks e units of
    z^(2k+1)·2^bits, the next lacks at most e·z² + z + 1 <= e/9 + 4/3, so e <= 3/2 throughout and a
    term lacks less than 3. When `power` is 0 the remaining terms add up to at most 3/2 · 9/8 < 2.
    """
    power, square = (p << bits) // q, (p * p << bits) // (q * q)
    total = terms = 0
    while power:
        total += power // (2 * terms + 1)
        power = power * square >> bits
        terms += 1
    return total, total + 3 * terms + 2


@lru_cache(maxsize=64)
def ln2_bounds(bits: int) -> tuple[int, int]:
    """Bounds on ln 2 = 2·atanh(1/3)."""
    low, high = _atanh_bounds(1, 3, bits)
    return 2 * low, 2 * high


@lru_cache(maxsize=1 << 14)
def log2_bounds(n: int, bits: int) -> tuple[int, int]:
    """Bounds on log2(n), for n >= 1, a few units apart.

    With x = n / 2^k in [1, 2), log2(n) = k + 2·atanh((x-1)/(x+1)) / ln 2. Only the first
    `working` + 1 bits of n are used; that lowers ln(x) by less than one unit of 2^-working.
    """
    working = bits + bits.bit_length() + 4
    whole = n.bit_length() - 1
    head = n >> max(0, whole - working)
    one = 1 << (head.bit_length() - 1)
    low, high = _atanh_bounds(head - one, head + one, working)
    ln2_low, ln2_high = ln2_bounds(working)
    offset = whole << bits
    return offset + (2 * low << bits) // ln2_high, offset + ((2 * high + 1) << bits) // ln2_low + 1
