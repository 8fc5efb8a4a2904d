"""What the text of one cell means."""

import re
from decimal import Decimal
from functools import lru_cache
from unicodedata import normalize

_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n", "?", "-", "."}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?|[+-]?\d+,0{1,2}", re.ASCII)
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+([eE][+-]?\d{1,3})?", re.ASCII)

Value = int | float | str | None


@lru_cache(1 << 12)
def value_of(cell: str, decimal_comma: bool = False) -> Value:
    """None if missing, an int for any whole number however it is spelt, else a float or text."""
    text = " ".join(normalize("NFC", cell).split())
    if text.lower() in _MISSING:
        return None
    spelt = text.replace("\N{MINUS SIGN}", "-")
    if _NUMBER.fullmatch(spelt) or (decimal_comma and _DECIMAL_COMMA.fullmatch(spelt)):
        number = Decimal(spelt.replace(",", "."))
        return int(number) if number == number.to_integral_value() else float(number)
    return text


def is_number(value: Value) -> bool:
    return isinstance(value, int | float)
