"""The p-adic valuation, norm, distance and digits, exact for numbers of any size."""

import functools
import math
import numbers
from fractions import Fraction

from padic.checks import check_int

SHORT = 32  # Up to twice so many digits, plain division is quicker than splitting.


@functools.lru_cache(maxsize=4096)
def is_prime(number: int) -> bool:
    """Tell whether a number is prime."""
    if number < 2**32:  # Trial division is quicker here than importing sympy.
        return number > 1 and all(number % d for d in range(2, math.isqrt(number) + 1))
    import sympy

    return bool(sympy.isprime(number))


def prime_from(number: int) -> int:
    """Return the smallest prime that is not below `number`."""
    while not is_prime(number):
        number += 1
    return number


def check_prime(base: object) -> int:
    """Return the base as an int, or name a prime to use in its place."""
    prime = check_int("the base", base, -math.inf)
    if not is_prime(prime):
        raise ValueError(
            f"the base must be prime, and {prime} is not; try {prime_from(max(prime, 2))}"
        )
    return prime


def _exact(x: object) -> Fraction:
    if isinstance(x, bool) or not isinstance(x, numbers.Rational):
        raise TypeError(f"need an int or a fractions.Fraction, which are exact; got {x!r}")
    return Fraction(int(x.numerator), int(x.denominator))


def multiplicity(number: int, divisor: int) -> int:
    """How often the divisor goes into a nonzero number; squaring it keeps huge powers cheap."""
    if number % divisor:
        return 0
    twice = multiplicity(number, divisor * divisor)
    goes_once_more = number // divisor ** (2 * twice) % divisor == 0
    return 2 * twice + 1 if goes_once_more else 2 * twice


def valuation(x: int | Fraction, prime: int) -> int | float:
    """Return the p-adic valuation: the exponent of a prime in a number.

    Parameters
    ----------
    x : int or fractions.Fraction
        A rational number.
    prime : int
        The prime p.

    Returns
    -------
    int or float
        The exponent, which is infinite for 0.

    Examples
    --------
    >>> valuation(40, 2), valuation(Fraction(5, 9), 3), valuation(0, 2)
    (3, -2, inf)
    """
    prime, x = check_prime(prime), _exact(x)
    return multiplicity(x.numerator, prime) - multiplicity(x.denominator, prime) if x else math.inf


def norm(x: int | Fraction, prime: int) -> Fraction:
    """Return the p-adic absolute value.

    Parameters
    ----------
    x : int or fractions.Fraction
        A rational number.
    prime : int
        The prime p.

    Returns
    -------
    fractions.Fraction
        The prime to the power of minus the valuation.

    Examples
    --------
    >>> norm(40, 2)
    Fraction(1, 8)
    """
    power = valuation(x, prime)
    return Fraction(0) if power == math.inf else Fraction(int(prime)) ** -int(power)


def distance(x: int | Fraction, y: int | Fraction, prime: int) -> Fraction:
    """Return the p-adic distance between two numbers.

    Parameters
    ----------
    x, y : int or fractions.Fraction
        Rational numbers.
    prime : int
        The prime p.

    Returns
    -------
    fractions.Fraction
        The norm of x - y.

    Examples
    --------
    >>> distance(1, 10, 3)
    Fraction(1, 9)
    """
    return norm(_exact(x) - _exact(y), prime)


def digits(x: int | Fraction, prime: int, length: int | None = None) -> tuple[int, ...]:
    """Return the p-adic digits of a number.

    Parameters
    ----------
    x : int or fractions.Fraction
        A rational number.
    prime : int
        The prime p.
    length : int, optional
        How many to give; by default all. Those of a negative number or a fraction never end.

    Returns
    -------
    tuple of int
        The digits, least significant first.

    Raises
    ------
    ValueError
        If the digits never end and there is no length, or the prime divides the denominator.

    Examples
    --------
    >>> digits(11, 3), digits(-1, 3, length=4), digits(Fraction(1, 2), 3, length=4)
    ((2, 0, 1), (2, 2, 2, 2), (2, 1, 1, 1))
    """
    prime, x = check_prime(prime), _exact(x)
    if x.denominator % prime == 0:
        raise ValueError(f"{x} has digits before the point; multiply it by a power of {prime}")
    rest = x.numerator
    if length is not None:
        modulus = prime ** check_int("length", length, 1)
        rest = rest * pow(x.denominator, -1, modulus) % modulus
    elif x < 0 or x.denominator > 1:
        raise ValueError(f"the digits of {x} never end; say how many you want with length=")
    found = base_digits(rest, prime)
    return (*found, *[0] * ((length or 1) - len(found)))


def base_digits(number: int, base: int) -> list[int]:
    """The digits of a number from 0 up, unchecked. A long one is split in half first."""
    half = number.bit_length() // base.bit_length() // 2
    if half > SHORT:
        high, low = divmod(number, base**half)
        first = base_digits(low, base)
        return first + [0] * (half - len(first)) + base_digits(high, base)
    found = []
    while number:
        number, digit = divmod(number, base)
        found.append(digit)
    return found
