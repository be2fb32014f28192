"""Rewriting logarithms over pairwise coprime integers, by gcds alone.

The logarithms of pairwise coprime integers above 1 are linearly independent over the rationals
(unique factorisation), so a sum over such a basis is zero only if every coefficient is.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from math import gcd


def coprime_basis(numbers: Iterable[int]) -> list[int]:
    """Pairwise coprime integers above 1 whose powers multiply to each of `numbers`.

    >>> coprime_basis([15, 21])
    [3, 5, 7]
    """
    basis: list[int] = []
    pending = list(numbers)
    # Each exchange divides the product of all that is held by `shared`, so the loop ends.
    while pending:
        number = pending.pop()
        if number == 1:
            continue
        for index, member in enumerate(basis):
            shared = gcd(number, member)
            if shared > 1:
                del basis[index]
                pending += [shared, divide_out(number, shared)[1], divide_out(member, shared)[1]]
                break
        else:
            basis.append(number)
    return sorted(basis)


def divide_out(number: int, factor: int) -> tuple[int, int]:
    power = 0
    while number % factor == 0:
        number, power = number // factor, power + 1
    return power, number


def rewrite(logs: Mapping[int, int], factors: Iterable[int]) -> dict[int, int]:
    """Σ c·log(n) with each of `factors` taken out of every n. Zero terms are dropped."""
    factors = list(factors)
    result: dict[int, int] = {}
    for number, coefficient in logs.items():
        for factor in factors:
            if factor > number:
                break
            power, number = divide_out(number, factor)
            if power:
                result[factor] = result.get(factor, 0) + power * coefficient
        if number > 1:
            result[number] = result.get(number, 0) + coefficient
    return {number: c for number, c in sorted(result.items()) if c}


def independent(logs: Mapping[int, int]) -> dict[int, int]:
    """The same sum over a coprime basis: empty exactly when the sum is zero."""
    return rewrite(logs, coprime_basis(logs))


@cache
def small_primes() -> list[int]:
    return [n for n in range(3, 320, 2) if all(n % d for d in range(3, n, 2))]


def readable(logs: Mapping[int, int]) -> dict[int, int]:
    """The same sum as a reader expects it: over primes, for odd integers up to 100,000."""
    return independent(rewrite(logs, small_primes()))
