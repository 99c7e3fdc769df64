"""Formulas that call every row of the engine's table of spreadsheet functions.

Only the names and the parameters are taken from the table. Each argument is usually a typical
value, and else negative, zero, fractional or at a boundary.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

TABLE = Path(__file__).resolve().parents[2] / "engine/spreadsheet/src/functions"
EDGE_SHARE = 0.2

# The functions that are written in Rust, and so have no row.
PRIMITIVES = [
    ("POWER", "x, y"),
    ("DATE", "year, months, days"),
    ("YEAR MONTH DAY", "date"),
    ("ISNUMBER ISTEXT", "anything"),
    ("IF", "test: flag, anything, anything"),
    ("CHOOSE", "kind, x, y, anything"),
    ("IFS", "test: flag, x, test: flag, y"),
    ("SWITCH", "kind, tails, x, tails, y"),
    ("INDEX", "v: array, k"),
    ("INDEX", "a: matrix, j, k"),
    ("MATCH", "key, keys, order = 1"),
    ("VLOOKUP", "key, columns, tails, sorted: flag = 1"),
    ("HLOOKUP", "key, rows, tails, sorted: flag = 1"),
]
ARRAY_VALUED = {"MINVERSE", "MMULT", "MUNIT", "TRANSPOSE", "SEQUENCE", "LINEST"}

DATES = "43831 43861 43889 43890 43921 44196 44197 44255 44256 44561 45291 45350 45351 45657 45658 46022 46203"
# Parameter names, typical values, and edge values. A name after a function's overrides the plain one.
POOLS = [
    ("p alpha share", "0.025 0.1 0.25 0.5 0.8 0.95", "0 1 -0.1 1.5 0.999"),
    ("r borrowing lending guess", "0.005 0.03 0.07 0.12", "0 -0.02 1 1.5"),
    ("n df m life draws marked height width", "2 3 5 8 12", "0 1 -1 4.7 0.5"),
    ("k j places months speed COMBIN.k", "1 2 3 4", "0 -1 -2 2.6 13"),
    ("kind tails basis", "1 2 3", "0 4 -1 11 16 21 1.9"),
    ("sigma scale a b mu", "0.5 1 2 3.5 6", "0 -1 -2.5"),
    ("present cost", "1000 25000 -8000 640.5", "0 -1"),
    ("future salvage", "0 100 500 3000", "-2000 30000"),
    ("payment", "-100 -250.5 -3000 400", "0"),
    ("due CUMIPMT.due CUMPRINC.due", "0 1", "2"),
    ("date start stop", DATES, "61 45351.75 -1 2958465"),
    ("CUMIPMT.start CUMPRINC.start CUMIPMT.stop CUMPRINC.stop", "1 2 3 5", "0 -1 2.5 13"),
    ("SEQUENCE.start low", "0 -1 1", "0.5 4"),
    ("high", "1 3 8", "0 -1"),
    ("year", "1999 2000 2024 2100", "1900 9999 10000 -1 2024.9"),
    ("days", "1 15 28 29 31", "0 -40 400 1.9"),
    ("radix", "2 8 16 36", "1 37 10.5"),
    ("BITAND.a BITAND.b BITOR.a BITOR.b BITXOR.a BITXOR.b BITLSHIFT.a BITRSHIFT.a", "1 6 13 255", "0 -1 2^48 2^48-1"),
    ("BASE.n DEC2BIN.n DEC2OCT.n DEC2HEX.n", "5 100 255 -3", "0 511 512 -512 -513 9.9"),
    ("HYPGEOM.DIST.n HYPGEOMDIST.n", "12 20 30", "0 5 20.5"),
    ("unit", '"D" "M" "Y" "ym"', '"MD" "Q"'),
    ("text", '"101" "1111111111" "17" "110" 11', '"FF" "ffffffff00" "0" "2" "-1" "11111111111" ""'),
    ("DATEVALUE.text", '"2024-02-29" "1999-12-31"', '"2023-02-29" "1900-03-01"'),
    ("NEGBINOM.DIST.r NEGBINOMDIST.r", "1 2 5", "0 -1 2.5"),
    ("key", "1 2 3.5 5 9", '0 -1 "B" "2"'),
    ("keys", "{1,2,5} {0;3.5;4;8} {5,3,2}", '{2,2,5} {"a","b"} {1,"b",2}'),
    ("order", "0 1 -1", "2"),
    ("columns", '{1,10;2,20;5,50} {0,"low";3,"high"}', '{"a",1;"b",2} {5,1;2,2}'),
    ("rows", '{1,2,5;10,20,50} {0,3;"low","high"}', '{"a","b";1,2} {5,2;1,2}'),
    ("anything", '1 "a" TRUE', '0 "1" ""'),
    ("x", "0.3 0.75 1 2 2.5 3 7.25 -0.6 -2.5", "0 -1 -7 15 0.5"),
]

# The codes of CONVERT, each after one of its kind.
UNITS = [
    "m mi Nmi in ft yd ang ly km cm mm um nm dm Mm Gm",
    "g sg lbm ozm grain stone ton uk_ton kg mg",
    "s yr day d hr mn min sec ms msec",
    "C cel F fah K kel Rank",
    "l L lt ml tsp tbs oz cup pt us_pt qt gal barrel m3 cm3 in3 ft3 yd3",
    "m2 km2 cm2 in2 ft2 yd2 mi2 ha",
    "N kN dyn lbf",
    "Pa kPa MPa atm psi Torr",
    "J kJ Wh kWh wh BTU btu",
    "W kW w HP h",
    "m/s km/h m/h mph kn",
    "bit byte",
]

# What no single call shows.
OPERATORS = [
    "-2^2", "2^3^2", "2^-1", "-2^-2", "2*-3^2", "1-2^2", "200+10%", "50%*8", "2^200%", "-5%", "1/0", "(-8)^0.5",
    "TRUE+TRUE", '"3"+4', '"a"+1', '"a"="A"', '1="1"', '1<"a"', "TRUE>5", "1<2<3", "3>2>1", "1<>2", "(1=1)*5",
    "SUM({1,2;3,4}*{1,2;3,4})", "SUM({1,2,3}*{1;2})", "SUM({1,2;3,4}^2)", "SUM(1/{1,2,4})", "SUM(--({1,5,9}>2))",
    'SUM({1,"a",TRUE},TRUE,"2")', 'COUNT({1,"a",TRUE},TRUE,"2")', 'COUNT(1,"a")', "COUNT(1,1/0)", 'MAX({"a"})',
    "SUM(IF({1,5,9}>2,{1,2,3},0))", "SUM(IF({1,5,9}>2,{1,2,3}))", "SUM(SQRT({1,4,9}))", "SUMPRODUCT(({1,2,3}>1)*{4,5,6})",
    "IFERROR(1/0,7)", "IFERROR(SQRT(-1),7)", "IFERROR(LN(2),7)", "ISERROR(MOD(1,0))", "ISERROR(3)", "IF(1>2,5)",
    "IF(TRUE,1,1/0)", "PMT(0.05,10,1000,,1)", "DATE(2024,3,1)-DATE(2024,2,1)", '"2024-03-01"-"2024-02-01"',
    "ROUND(2.5,0)", "ROUND(-1.005,2)", "1E3+1.5E-2", "AND({TRUE,FALSE})", "OR({0,0},1)", "sum(1,2)",
    "CEILING.MATH(-5.5,,1)", "FLOOR.MATH(-5.5,,1)", "AVERAGE(4,)", "IF(TRUE,,2)", "ISNUMBER(1/0)",
]  # fmt: skip


def rows() -> Iterator[tuple[str, str]]:
    """The names and the parameters of each way to call a function."""
    for file in sorted(TABLE.glob("*.txt")):
        yield from re.findall(r"^([A-Z][A-Z0-9. ]*)\((.*?)\) :=", file.read_text(), re.MULTILINE)
    yield from PRIMITIVES


def scalar(random: Random, function: str, parameter: str) -> str:
    for key in (f"{function}.{parameter}", parameter, "x"):
        for names, typical, edges in POOLS:
            if key in names.split():
                return random.choice((edges if random.random() < EDGE_SHARE else typical).split())
    raise AssertionError("x has a pool")


def array(random: Random, function: str, parameter: str, length: int) -> str:
    if parameter in ("dates", "holidays"):
        return ",".join(sorted(random.sample(DATES.split(), length)))
    if function in ("IRR", "XIRR", "MIRR") and random.random() > EDGE_SHARE:
        return ",".join(["-1000", *(str(random.randint(1, 9) * 100) for _ in range(length - 1))])
    values = "1 2 2 3 4 7 12 2.5" + (" 0 0 -1 -2.5" if random.random() < 2 * EDGE_SHARE else "")
    return ",".join(random.choices(values.split(), k=length))


def call(random: Random, function: str, parameters: str) -> str:
    length, side = random.choice([1, 2, 3, 4, 5, 5, 6, 6]), random.choice([1, 2, 2, 3])
    arguments = []
    for parameter in filter(None, parameters.split(", ")):
        if "=" in parameter and random.random() < 0.35:
            break
        name, _, kind = parameter.split(" =")[0].partition(": ")
        if kind == "flag":
            arguments.append(random.choice(["TRUE", "FALSE", "TRUE", "FALSE", "0", "1", "2"]))
        elif kind == "matrix":
            height = side + (random.random() < EDGE_SHARE)
            arguments.append("{" + ";".join(array(random, function, name, side) for _ in range(height)) + "}")
        elif kind in ("array", "all", "truths"):
            cells = array(random, function, name, length)
            arguments.append("{" + cells + "}" if kind == "array" or random.random() < 0.5 else cells)
        else:
            arguments.append(scalar(random, function, name))
    return f"{function}({','.join(arguments)})"


def generate(seed: int, count: int) -> list[tuple[str, str]]:
    """Up to `count` formulas for each name of each row, without the `=`, each after its function."""
    found = [("operators", formula) for formula in OPERATORS]
    for first, *others in map(str.split, UNITS):
        found += [("CONVERT", f'CONVERT(-2.5,"{other}","{first}")') for other in others]
    for names, parameters in rows():
        for function in names.split():
            random = Random(f"{seed} {function} {parameters}")
            for _ in range(count):
                formula = call(random, function, parameters)
                if function in ARRAY_VALUED:
                    formula = f"INDEX({formula},{random.choice([1, 1, 2])},{random.choice([1, 2])})"
                found.append((function, formula))
    return list(dict.fromkeys(found))
