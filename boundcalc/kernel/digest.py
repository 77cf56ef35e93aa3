"""The digest by which terms are ordered.

That order fixes the normal form, and so what each step of a proof leaves. It is part of the certificate
format, and must be the same on every machine. `portable_digest` defines it.
"""

from __future__ import annotations

from collections.abc import Callable

_WORD = (1 << 64) - 1
_MODULUS = (1 << 61) - 1
_PRIME_1, _PRIME_2, _PRIME_5 = 11400714785074694791, 14029467366897019727, 2870177450012600261  # of xxHash


def portable_digest(pair: tuple[int, int]) -> int:
    """Two rounds of xxHash, on the residues of two integers, as a signed 64-bit number.

    >>> portable_digest((1, 2))
    -3550055125485641917
    """
    state = _PRIME_5
    for number in pair:
        residue = number % _MODULUS if number >= 0 else -(-number % _MODULUS)
        state = (state + (-2 if residue == -1 else residue) * _PRIME_2) & _WORD
        state = ((state << 31 | state >> 33) & _WORD) * _PRIME_1 & _WORD
    state = (state + (2 ^ _PRIME_5 ^ 3527539)) & _WORD
    return 1546275796 if state == _WORD else state - (state >> 63 << 64)


# On 64-bit CPython `hash` is this very function, and many times faster. It serves only where it agrees.
_PROBES = ((0, 1), (-1, 1 << 32), (_MODULUS, -_MODULUS - 1), (-(1 << 63), 10**40))
digest: Callable[[tuple[int, int]], int] = (
    hash if all(hash(pair) == portable_digest(pair) for pair in _PROBES) else portable_digest
)
