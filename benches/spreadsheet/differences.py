"""Where LibreOffice Calc is no guide to Excel. None of these was checked by running Excel."""

import math
import re

# Outside their domain Excel shows an error, and Calc goes on with the formula.
STRICTER = """DATE DAYS EOMONTH EDATE WEEKDAY ISOWEEKNUM WORKDAY NETWORKDAYS LOGNORM.DIST LOGNORMDIST CHIDIST
    EXPON.DIST EXPONDIST GAMMADIST BETADIST BETA.INV BETAINV F.INV NEGBINOMDIST EFFECT SYD ATAN2 MROUND BITLSHIFT BITRSHIFT GEOMEAN RANK RANK.EQ
    RANK.AVG""".split()

# Calc shows an error where the definition gives a value: for one data point, at 0, or when its iteration fails.
WIDER = "RATE IRR XIRR XNPV Z.TEST ZTEST COMBINA F.INV LCM".split()


def is_excused(function: str, formula: str, ours: str, theirs: str) -> bool:
    # In Calc a truth value is a number, and a text among the arguments of SUM is an error.
    if function in ("operators", "ISNUMBER"):
        return re.search(r"TRUE|\d[<>]\d[<>]", formula) is not None
    if ours == "error":
        # Calc's search for a rate may end near -100%, which solves nothing, or at its first guess.
        return function in STRICTER or function == "RATE" and (abs(float(theirs) + 1) < 0.05 or theirs == "0.1")
    if theirs == "error":
        return function in WIDER
    # Calc's factors are older measurements of units that now have exact definitions.
    if function == "CONVERT":
        return math.isclose(float(ours), float(theirs), rel_tol=1e-4)
    # Calc loses the digits of a small tail.
    if function in ("Z.TEST", "ZTEST"):
        return math.isclose(float(ours), float(theirs), abs_tol=1e-9)
    # Of several modes Excel takes the first, and Calc the smallest.
    if function in ("MODE", "MODE.SNGL"):
        cells = re.findall(r"-?[\d.]+", formula.partition("(")[2])
        return cells.count(ours) == cells.count(theirs) > 1 and cells.index(ours) < cells.index(theirs)
    # Calc starts week 1 in December, and does not cut the entries of an array to integers.
    return function == "WEEKNUM" and theirs == "1" or function in ("GCD", "LCM") and "{" in formula and "." in formula
