"""Units and currencies: their dimensions, sizes and usual signs."""

# unit -> size in the dimension's base unit
_SIZES: dict[str, dict[str, float]] = {
    "area": {
        "m2": 1,
        "km2": 1e6,
        "cm2": 1e-4,
        "ft2": 0.09290304,
        "yd2": 0.83612736,
        "ha": 1e4,
        "acre": 4046.8564224,
        "mi2": 2589988.110336,
    },
    "length": {"mm": 1e-3, "cm": 0.01, "m": 1, "km": 1e3, "in": 0.0254, "ft": 0.3048, "yd": 0.9144, "mi": 1609.344},
    "weight": {"mg": 1e-6, "g": 1e-3, "kg": 1, "t": 1e3, "oz": 0.028349523125, "lb": 0.45359237},
    # The metric and the mechanical horsepower differ by 1.4%, and adverts use either name for the metric one.
    "power": {"W": 1e-3, "kW": 1, "MW": 1e3, "GW": 1e6, "hp": 0.73549875},
    "volume": {"ml": 1e-3, "cc": 1e-3, "l": 1, "m3": 1e3, "gal": 3.785411784},
    "energy": {"Wh": 1e-3, "kWh": 1, "MWh": 1e3, "GWh": 1e6, "TWh": 1e9},
    "data": {"MB": 1e-3, "GB": 1, "TB": 1e3},
    "speed": {"km/h": 1, "mph": 1.609344, "kn": 1.852},
    "frequency": {"Hz": 1, "kHz": 1e3, "MHz": 1e6, "GHz": 1e9},
    "loudness": {"dB": 1},
    "light": {"lm": 1},
    "pixels": {"MP": 1},
    "rotation": {"rpm": 1},
    "time": {"minute": 1 / 60, "hour": 1, "day": 24, "week": 168, "month": 730.5, "year": 8766},
}
_UNITS = {unit: (dimension, size) for dimension, sizes in _SIZES.items() for unit, size in sizes.items()}
_LABELS = {
    "m2": "m²",
    "km2": "km²",
    "cm2": "cm²",
    "ft2": "ft²",
    "yd2": "yd²",
    "mi2": "mi²",
    "m3": "m³",
    "acre": "acres",
}
_LABELS |= {unit: f"{unit}s" for unit in _SIZES["time"]}

# Symbols that are the same in every language. Names are in the word files.
UNIT_SYMBOLS = {unit: unit for unit in _UNITS if _UNITS[unit][0] != "time" and unit != "acre"} | {
    "m^2": "m2",
    "km^2": "km2",
    "ft^2": "ft2",
    "kmh": "km/h",
    "cm3": "cc",
    "ccm": "cc",
    "kWp": "kW",
    "Wp": "W",
    "h": "hour",
    "м2": "m2",
    '"': "in",
    "”": "in",
    "″": "in",
    "'": "ft",
    "′": "ft",
}
CURRENCY_CODES = frozenset(
    "AED ARS AUD BDT BGN BRL BYN CAD CHF CLP CNY COP CZK DKK EGP EUR GBP GEL HKD HRK HUF IDR ILS INR ISK JPY "  # noqa: SIM905
    "KES KRW KWD KZT MAD MXN MYR NGN NOK NZD PEN PHP PKR PLN QAR RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD UYU "
    "VND ZAR".split()
)
CURRENCY_SIGNS = {
    "€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "₴": "UAH", "₺": "TRY", "₩": "KRW", "₪": "ILS", "฿": "THB",
    "₱": "PHP", "₦": "NGN", "₫": "VND", "đ": "VND", "元": "CNY", "円": "JPY", "원": "KRW", "zł": "PLN", "Kč": "CZK",
    "грн": "UAH", "руб": "RUB", "р.": "RUB",
    "лв": "BGN", "lei": "RON", "RM": "MYR", "Rp": "IDR", "TL": "TRY", "SFr": "CHF",
    "US$": "USD", "U$S": "USD", "$US": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD",
    "HK$": "HKD", "S$": "SGD", "R$": "BRL", "MX$": "MXN", "NT$": "TWD", "$": "$", "¥": "¥", "kr": "kr", "Rs": "Rs",
}  # fmt: skip
# A sign that several currencies share stands for whichever of them the other side names.
_SHARED_SIGNS = {
    "$": {"USD", "CAD", "AUD", "NZD", "SGD", "HKD"},
    "¥": {"JPY", "CNY"},
    "kr": {"SEK", "NOK", "DKK", "ISK"},
    "Rs": {"INR", "PKR"},
    "peso": {"MXN", "ARS", "CLP", "COP", "UYU", "PHP"},
}
_PERIODS_IN_A_YEAR = {"week": 52, "month": 12, "year": 1}


def dimension_of_unit(unit: str | None) -> str | None:
    """Whatever is not a measure is a currency."""
    if unit is None:
        return None
    return _UNITS[unit][0] if unit in _UNITS else "money"


def units_like(unit: str | None) -> list[str]:
    """Those that it converts to, and itself. None for a currency."""
    return list(_SIZES.get(dimension_of_unit(unit) or "", ()))


def convert(value: float, from_unit: str | None, to_unit: str | None) -> float | None:
    """The value in another unit, or None if the two can't be compared. Currencies are never exchanged."""
    if from_unit == to_unit:
        return value
    if from_unit is None or to_unit is None:
        return None
    if from_unit in _UNITS and to_unit in _UNITS:
        (dimension, size), (to_dimension, to_size) = _UNITS[from_unit], _UNITS[to_unit]
        return tidy(value * size / to_size) if dimension == to_dimension else None
    shared = from_unit in _SHARED_SIGNS.get(to_unit, ()) or to_unit in _SHARED_SIGNS.get(from_unit, ())
    return value if shared else None


def convert_rate(value: float, from_per: str | None, to_per: str | None) -> float | None:
    """An amount per month as one per year, or per ft² as per m². Hours and days depend on the work, so not those."""
    if from_per == to_per:
        return value
    if from_per in _PERIODS_IN_A_YEAR and to_per in _PERIODS_IN_A_YEAR:
        return tidy(value * _PERIODS_IN_A_YEAR[from_per] / _PERIODS_IN_A_YEAR[to_per])
    if from_per in _UNITS and dimension_of_unit(from_per) != "time":
        return convert(value, to_per, from_per)
    return None


def tidy(value: float) -> float:
    """Drop binary noise, so that 1.1 ha is exactly 11,000 m² and meets a limit of 11,000."""
    return float(f"{value:.13g}")


def unit_label(unit: str | None) -> str:
    return _LABELS.get(unit or "", unit or "")


def format_quantity(value: float, unit: str | None = None, per: str | None = None) -> str:
    """For people: "10,000 m²", "900 EUR/month". A year has no separator."""
    is_year = unit is None and value == int(value) and 1800 <= value <= 2200
    number = f"{value:.0f}" if is_year else f"{value:,.3f}".rstrip("0").rstrip(".")
    label = unit if value == 1 and unit_label(unit) == f"{unit}s" else unit_label(unit)
    amount = f"${number}" if unit == "$" else f"{number} {label}".strip()
    if per is None:
        return amount
    return f"{amount}/{per if dimension_of_unit(per) == 'time' or per == 'acre' else unit_label(per)}"
