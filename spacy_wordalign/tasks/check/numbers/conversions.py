"""Whether two amounts are the same in different units, as "2 inches" and "5 cm" are."""

from collections.abc import Iterable
from decimal import Decimal
from itertools import product
from math import isclose

Amount = tuple[Iterable[Decimal], Iterable[str]]
"""A number's readings, and the CLDR's names of the units that it may be in."""

_METRIC = {
    "mass": {"microgram": 1e-9, "milligram": 1e-6, "gram": 1e-3, "kilogram": 1, "tonne": 1e3},
    "length": {"millimeter": 1e-3, "centimeter": 1e-2, "meter": 1, "kilometer": 1e3},
    "area": {"square-meter": 1, "hectare": 1e4, "square-kilometer": 1e6},
    "volume": {"milliliter": 1e-3, "centiliter": 1e-2, "deciliter": 0.1, "liter": 1},
    "speed": {"kilometer-per-hour": 1, "meter-per-second": 3.6},
}
_CUSTOMARY = {
    "mass": {"ounce": 0.02835, "pound": 0.4536},
    "length": {"inch": 0.0254, "foot": 0.3048, "yard": 0.9144, "mile": 1609},
    "area": {"square-foot": 0.0929, "acre": 4047, "square-mile": 2.59e6},
    "volume": {"fluid-ounce": 0.02957, "gallon": 3.785},
    "speed": {"mile-per-hour": 1.609, "knot": 1.852},
}
_ROUNDING = 0.07  # between the two systems; within one, a conversion is exact


def is_converted(old: Amount, new: Amount) -> bool:
    for (value, unit), (other_value, other) in product(product(*old), product(*new)):
        (kind, _, name), (other_kind, _, other_name) = unit.partition("-"), other.partition("-")
        metric = _METRIC.get(kind, {})
        sizes = metric | _CUSTOMARY.get(kind, {})
        if kind == other_kind and name in sizes and other_name in sizes:
            margin = _ROUNDING if (name in metric) != (other_name in metric) else 1e-3
            amounts = float(value) * sizes[name], float(other_value) * sizes[other_name]
            if isclose(*amounts, rel_tol=margin):
                return True
    return False
