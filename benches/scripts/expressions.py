"""Draws a Python expression of a given type, from the names in scope. No expression yields a float.

A type is a tuple of its kind and its parts: ("list", INT), ("tuple", STR, INT), ("dict", key, value), or
("function", result, *parameters). An "iterable" may be lazy, so it is consumed and never printed.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

Type = tuple[Any, ...]
Rule = Callable[[], str]

INT, BOOL, STR, SET = ("int",), ("bool",), ("str",), ("set",)
BIG = (2**31 - 1, 2**31, 2**32, 2**53 + 1, 2**62, 2**63 - 1, 2**63, 2**64, 10**18, 10**30 + 7)
WORDS = ("", "a", "b", "ab", "aba", "Hello World", " pad ", "a,b,,c", "x y  z", "42", "-7", "it's", "né", "l1\nl2", "Z")
LOOP_NAMES = "ijkm"


class Expressions:
    """The grammar of expressions. `names` holds the variables in scope, with their types."""

    def __init__(self, draw: random.Random) -> None:
        self.draw = draw
        self.names: dict[str, Type] = {}
        self.depth = 0

    # Choices

    def chance(self, probability: float) -> bool:
        return self.draw.random() < probability

    def pick(self, words: str) -> str:
        return self.draw.choice(words.split())

    def maybe(self, text: str, probability: float = 0.5) -> str:
        return text if self.chance(probability) else ""

    def named(self, *kinds: str) -> list[tuple[str, Type]]:
        return [(name, type_) for name, type_ in self.names.items() if type_[0] in kinds]

    @contextmanager
    def scope(self, added: dict[str, Type]) -> Iterator[None]:
        outer, self.names = self.names, self.names | added
        yield
        self.names = outer

    # Types

    def key_type(self) -> Type:
        """A type whose values are hashable and ordered."""
        if self.chance(0.15):
            return ("tuple", self.key_type(), self.draw.choice((INT, STR)))
        return self.draw.choice((INT, INT, STR))

    def any_type(self, nesting: int = 2) -> Type:
        """Mostly one that is in use, so that variables meet."""
        in_use = [type_ for _, type_ in self.named("list", "dict", "tuple", "object", "set")]
        if nesting == 2 and in_use and self.chance(0.4):
            return self.draw.choice(in_use)
        kind = self.pick("int int int str str bool" + " list list list dict tuple" * nesting + " set" * (nesting == 2))
        if kind == "list":
            return (kind, self.any_type(nesting - 1))
        if kind == "dict":
            return (kind, self.key_type(), self.any_type(nesting - 1))
        if kind == "tuple":
            return (kind, *(self.any_type(0) for _ in range(self.draw.choice((1, 2, 2, 2, 3)))))
        return (kind,)

    def element_type(self) -> Type:
        in_use = [type_[1] for _, type_ in self.named("list", "dict", "generator")]
        return self.draw.choice(in_use) if in_use and self.chance(0.6) else self.any_type(1)

    def dict_type(self, key: Type | None = None, value: Type | None = None) -> Type:
        fits = [type_ for _, type_ in self.named("dict") if key in (None, type_[1]) and value in (None, type_[2])]
        return self.draw.choice(fits) if fits else ("dict", key or self.key_type(), value or self.any_type(0))

    # Expressions

    def of(self, type_: Type) -> str:
        """An expression that can stand as an operand or before a dot."""
        at_hand = [place for place, found in self.places() if found == type_]
        self.depth += 1
        if self.depth > 3 or self.chance(0.17 * self.depth):
            text = self.draw.choice(at_hand) if at_hand and self.chance(0.8) else self.literal(type_)
        else:
            own = getattr(self, f"{type_[0]}_rules", None)
            calls = self.calls(type_)
            rules = own(*type_[1:]) if own and self.chance(0.8) else self.general_rules(type_)
            text = self.draw.choice(calls if calls and self.chance(0.4) else rules)()
        self.depth -= 1
        return text

    def places(self) -> list[tuple[str, Type]]:
        """Variables, and the fields of those that are objects."""
        objects = self.named("object")
        return [*self.names.items(), *((f"{name}.{field}", t) for name, type_ in objects for field, t in type_[2])]

    def several(self, type_: Type, least: int = 0) -> str:
        self.depth += 1
        text = ", ".join(self.of(type_) for _ in range(max(least, self.draw.choice((0, 1, 2, 3, 3, 4, 5)))))
        self.depth -= 1
        return text

    def literal(self, type_: Type) -> str:
        match type_:
            case ("int",):
                size = (
                    self.draw.choice(BIG) if self.chance(0.12) else self.draw.randrange(self.draw.choice((4, 10, 99)))
                )
                return f"(-{size})" if self.chance(0.25) else str(size)
            case ("bool",):
                return self.pick("True False")
            case ("str",):
                return repr(self.draw.choice(WORDS))
            case ("set",):
                members = [str(self.draw.randrange(20)) for _ in range(self.draw.randrange(5))]
                return (
                    f"set([{', '.join(members)}])" if not members or self.chance(0.5) else f"{{{', '.join(members)}}}"
                )
            case ("list" | "iterable", element):
                return f"[{self.several(element)}]"
            case ("tuple", *parts):
                return f"({', '.join(map(self.of, parts))}{',' * (len(parts) == 1)})"
            case ("dict", key, value):
                entries = (f"{self.of(key)}: {self.of(value)}" for _ in range(self.draw.randrange(4)))
                return f"{{{', '.join(entries)}}}"
            case ("object", name, fields, _):
                return f"{name}({', '.join(self.of(field) for _, field in fields)})"
            case ("function", result, *parameters):
                names = dict(zip(self.draw.sample("pqr", len(parameters)), parameters))
                with self.scope(names):
                    return f"(lambda {', '.join(names)}: {self.of(result)})"
            case ("generator", element):
                return f"iter({self.iterable(element)})"
        raise ValueError(type_)

    def small(self, low: int = -3, high: int = 5) -> str:
        """An integer in a narrow range, for an index, a count or a shift."""
        if self.chance(0.8):
            return str(self.draw.randint(low, high))
        return f"{self.of(INT)} % {high - low + 1}" + (f" + {low}" if low else "")

    def index(self) -> str:
        return self.pick("0 -1") if self.chance(0.85) else self.small()

    def slice(self) -> str:
        start, stop = (self.maybe(self.of(INT) if self.chance(0.1) else self.small(-6, 6), 0.6) for _ in "ab")
        return f"{start}:{stop}" + self.maybe(":" + self.pick("-1 -1 -1 -2 -2 -3 1 2 2 3 None " * 4 + "0"), 0.4)

    def iterable(self, element: Type) -> str:
        return self.of(("iterable", element))

    def target(self, type_: Type) -> tuple[str, dict[str, Type]]:
        """What a loop binds; a tuple is mostly unpacked."""
        if type_[0] == "tuple" and len(type_) > 2 and self.chance(0.7):
            names = dict(zip(self.draw.sample(LOOP_NAMES, len(type_) - 1), type_[1:]))
            return ", ".join(names), names
        name = self.draw.choice(LOOP_NAMES)
        return name, {name: type_}

    def comprehension(self, item: Rule) -> str:
        clauses = ""
        with self.scope({}):
            for _ in range(self.draw.choice((1, 1, 1, 2))):
                element = self.element_type()
                source, (target, names) = self.iterable(element), self.target(element)
                self.names |= names
                clauses += f" for {target} in {source}" + self.maybe(f" if {self.condition()}", 0.3)
            return item() + clauses

    def condition(self) -> str:
        return self.of(BOOL if self.chance(0.8) else self.any_type())

    def ordering(self, element: Type) -> str:
        """The `key` argument of a sort, where one is needed or drawn."""
        if element in (INT, STR, BOOL, ("list", INT), ("tuple", INT, STR), ("tuple", INT, INT)) and self.chance(0.5):
            return "key=None"
        return "key=" + (self.pick("str repr") if self.chance(0.2) else self.of(("function", self.key_type(), element)))

    def spec(self, type_: Type) -> str:
        """A format specification for an integer or a string."""
        align = self.maybe(self.maybe(self.pick("* 0 _"), 0.3) + self.pick("< > ^" + " =" * (type_ == INT)))
        width = self.maybe(str(self.draw.randint(1, 12)), 0.7)
        if type_ == STR:
            return align + width + self.maybe(f".{self.draw.randrange(4)}", 0.3) + self.maybe("s", 0.3)
        flags = self.maybe(self.draw.choice("+- "), 0.3) + self.maybe("#", 0.2) + self.maybe("0", 0.3)
        return align + flags + width + self.draw.choice(("", "d", ",", ",d", "_d", "b", "_b", "o", "x", "X"))

    def formatted(self) -> str:
        """An f-string. Before Python 3.12 a field cannot hold the string's own quote or a backslash."""
        pieces = []
        for _ in range(self.draw.randint(1, 3)):
            type_ = self.draw.choice((INT, STR, self.printable_type()))
            value = self.of(type_)
            if '"' in value or "\\" in value or "#" in value:
                type_, value = INT, self.literal(INT)
            suffix = ":" + self.spec(type_) if type_ in (INT, STR) else self.draw.choice(("", "!r", "!s:>9", "="))
            pieces.append(
                self.draw.choice(("", " ", "=", "{{", "}} ")) + "{" + " " * (value[0] == "{") + value + suffix + "}"
            )
        return f'f"{"".join(pieces)}"'

    def printable_type(self) -> Type:
        """Any type, but seldom a set, whose order would otherwise decide too many programs."""
        type_ = self.any_type()
        return ("list", INT) if type_ == SET and self.chance(0.7) else type_

    def call(self, function: str, parameters: Type) -> str:
        arguments = ", ".join(map(self.of, parameters))
        return f"{function}(*[{arguments}])" if self.chance(0.1) else f"{function}({arguments})"

    def calls(self, result: Type) -> list[Rule]:
        """Calls of the functions and methods in scope that give this type."""
        methods = [(f"{name}.{method}", t) for name, type_ in self.named("object") for method, t in type_[3]]
        wanted = (result, ("generator", result[1])) if result[0] == "iterable" else (result,)

        def rule(name: str, type_: Type) -> Rule:
            return lambda: self.call(name, type_[2:])

        return [rule(name, type_) for name, type_ in self.named("function") + methods if type_[1] in wanted]

    # One list of rules for each kind of type

    def general_rules(self, t: Type) -> list[Rule]:
        of = self.of
        rules: list[Rule] = [
            lambda: self.literal(t),
            lambda: f"({of(t)} if {self.condition()} else {of(t)})",
            lambda: f"({of(t)} {self.pick('and or')} {of(t)})",
        ]
        if t[0] in ("iterable", "function", "generator", "set", "object"):
            return rules

        def looked_up() -> str:
            table = self.dict_type(value=t)
            if self.chance(0.1):
                return f"{of(table)}[{of(table[1])}]"
            return f"{of(table)}.{self.pick('get get pop setdefault')}({of(table[1])}, {of(t)})"

        def part() -> str:
            fits = [(name, k) for name, type_ in self.named("tuple") for k, p in enumerate(type_[1:]) if p == t]
            name, position = self.draw.choice(fits or [(of(("tuple", INT, t)), -1)])
            return f"{name}[{position}]"

        return rules + [
            looked_up,
            part,
            lambda: f"({of(('list', t))} or [{of(t)}])[{self.index()}]",
            lambda: f"({of(('list', t))} or [{of(t)}]).pop({self.maybe(self.index())})",
            lambda: f"{self.pick('min max')}({self.iterable(t)}, {self.ordering(t)}, default={of(t)})",
            lambda: f"next({of(('generator', t))}, {of(t)})",
            lambda: self.call(of(("function", t, INT)), (INT,)),
        ]

    def int_rules(self) -> list[Rule]:
        def number() -> str:
            return self.of(BOOL if self.chance(0.04) else INT)

        def receiver() -> str:
            return f"({self.of(INT)})"

        def divisor() -> str:
            return number() if self.chance(0.15) else f"({number()} or 7)"

        def searched() -> str:
            element = self.element_type()
            return f"{self.of(('list', element))}.{self.pick('count ' * 6 + 'index')}({self.of(element)})"

        of, pick = self.of, self.pick
        sized = ("list", self.element_type()), self.dict_type(), STR, SET
        return 3 * [
            lambda: f"({number()} {pick('+ - *')} {number()})",
            lambda: f"({number()} {pick('// %')} {divisor()})",
        ] + [
            lambda: f"({number()} {pick('+ - * & | ^')} {number()} {pick('+ - * & | ^')} {of(INT)})",
            lambda: f"({of(INT)} {pick('& | ^')} {number()})",
            lambda: f"({number()} {pick('<< >>')} {self.small(0, 70)})",
            lambda: f"({pick('- ~ +')}{of(INT)})",
            lambda: f"({self.maybe('-', 0.2)}{number()} ** ({self.small(0, 4)}))",
            lambda: f"pow({number()}, {self.small(-1, 40)}, {divisor()})",
            lambda: f"divmod({number()}, {divisor()})[{pick('0 1')}]",
            lambda: f"abs({number()})",
            lambda: f"round({of(INT)}, {self.small(-3, 1)})",
            lambda: f"{pick('min max')}({self.several(INT, 2)})",
            lambda: f"{receiver()}.{pick('bit_length bit_count')}()",
            lambda: f"len({of(self.draw.choice(sized))})",
            lambda: f"sum({self.iterable(INT)}{self.maybe(', ' + of(INT), 0.3)})",
            lambda: f"int({of(self.draw.choice((BOOL, BOOL, BOOL, STR)))})",
            lambda: f"int(str({of(INT)}), {pick('10 11 16 36')})",
            lambda: f"ord(({of(STR)} or 'q')[{self.index()}])",
            lambda: (
                f"{of(STR)}.{pick('find rfind count ' * 3 + 'index')}({of(STR)}{self.maybe(', ' + self.small(), 0.3)})"
            ),
            searched,
        ]

    def bool_rules(self) -> list[Rule]:
        def compared(type_: Type, operators: str, count: int = 1) -> str:
            return "(" + of(type_) + "".join(f" {pick(operators)} {of(type_)}" for _ in range(count)) + ")"

        def member(element: Type, container: Type) -> str:
            return f"({of(element)} {self.maybe('not ')}in {of(container)})"

        def identical() -> str:
            type_ = ("list", self.element_type())
            return f"({of(type_)} is {self.maybe('not ')}{of(type_)})"

        of, pick, order = self.of, self.pick, "< <= > >= == !="
        element, table = self.element_type(), self.dict_type()
        return [
            lambda: compared(INT, order),
            lambda: compared(INT, order, 2),
            lambda: compared(self.draw.choice((self.key_type(), ("list", self.key_type()), SET)), order),
            lambda: compared(self.any_type(), "== !="),
            lambda: compared(BOOL, "& | ^"),
            lambda: member(element, ("iterable", element)),
            lambda: member(*self.draw.choice(((STR, STR), (INT, SET), (table[1], table)))),
            identical,
            lambda: f"(not {self.condition()})",
            lambda: f"bool({of(self.any_type())})",
            lambda: f"{pick('any all')}({self.comprehension(self.condition)})",
            lambda: f"isinstance({of(self.any_type())}, {pick('int bool str list dict (tuple,set)')})",
            lambda: f"{of(STR)}.{pick('isdigit isalpha isalnum isspace isupper islower')}()",
            lambda: f"{of(STR)}.{pick('startswith endswith')}({of(STR)})",
            lambda: f"{of(SET)}.{pick('issubset issuperset isdisjoint')}({self.iterable(INT)})",
            lambda: f"({of(table)}.get({of(table[1])}) is None)",
        ]

    def str_rules(self) -> list[Rule]:
        def percent() -> str:
            flags = self.maybe(pick("- + 0 #")) + self.maybe(pick("1 4 8"))
            return f"('%{flags}{pick('d x o')}|%{self.maybe(pick('5 -5'))}{pick('s r')}%%' % ({of(INT)}, {of(STR)}))"

        of, pick, plain = self.of, self.pick, self.draw.choice((INT, STR))
        return [
            self.formatted,
            self.formatted,
            percent,
            lambda: f"({of(STR)} + {of(STR)})",
            lambda: f"({of(STR)} * ({self.small(-1, 3)}))",
            lambda: f"{of(STR)}[{self.slice()}]",
            lambda: f"({of(STR)} or 'q')[{self.index()}]",
            lambda: f"{of(STR)}.{pick('upper lower title capitalize swapcase strip lstrip rstrip')}()",
            lambda: f"{of(STR)}.{pick('strip lstrip rstrip removeprefix removesuffix')}({of(STR)})",
            lambda: f"{of(STR)}.replace({of(STR)}, {of(STR)}{self.maybe(', ' + self.small(-1, 2), 0.3)})",
            lambda: f"{of(STR)}.{pick('ljust rjust center')}({self.small(-1, 12)}{self.maybe(', ' + repr('.'))})",
            lambda: f"{of(STR)}.zfill({self.small(-1, 8)})",
            lambda: f"{of(STR)}.join({self.iterable(STR)})",
            lambda: f"{of(STR)}.{pick('partition rpartition')}({of(STR)} or ',')[{pick('0 1 2')}]",
            lambda: f"{pick('str repr')}({of(self.printable_type())})",
            lambda: f"{pick('str bin oct hex')}({of(INT)})",
            lambda: f"chr({self.small(32, 126)})",
            lambda: f"format({of(plain)}, {self.spec(plain)!r})",
            lambda: f"'{{1}}{{0:{self.spec(plain)}}}{{w!r}}'.format({of(plain)}, {of(INT)}, w={of(STR)})",
        ]

    def list_rules(self, element: Type) -> list[Rule]:
        of, t = self.of, ("list", element)
        rules: list[Rule] = [
            lambda: f"({of(t)} + {of(t)})",
            lambda: f"({of(t)} * ({self.small(-1, 3)}))",
            lambda: f"{of(t)}[{self.slice()}]",
            lambda: f"{of(t)}.copy()",
            lambda: f"list({self.iterable(element)})",
            lambda: f"[*{self.iterable(element)}, {self.several(element)}]",
            lambda: f"[{self.comprehension(lambda: of(element))}]",
            lambda: f"[{self.comprehension(lambda: of(element))}]",
            lambda: f"sorted({self.iterable(element)}, {self.ordering(element)}{self.maybe(', reverse=True', 0.4)})",
        ]
        if element == STR:
            rules += [
                lambda: f"{of(STR)}.{self.pick('split rsplit splitlines')}()",
                lambda: f"{of(STR)}.{self.pick('split rsplit')}({of(STR)} or None, {self.small(-1, 2)})",
            ]
        return rules + [lambda: f"sorted({of(SET)})"] * (element == INT)

    def iterable_rules(self, element: Type) -> list[Rule]:
        of, each, source = self.of, self.iterable, self.element_type()
        rules: list[Rule] = [
            lambda: of(("list", element)),
            lambda: of(("list", element)),
            lambda: of(("generator", element)),
            lambda: f"tuple({each(element)})",
            lambda: f"reversed({of(('list', element))})",
            lambda: f"({self.comprehension(lambda: of(element))})",
            lambda: f"map({of(('function', element, source))}, {each(source)})",
            lambda: f"filter({of(('function', BOOL, element)) if self.chance(0.7) else None}, {each(element)})",
            lambda: f"{of(self.dict_type(value=element))}.values()",
        ]
        match element:
            case ("int",):
                rules += 3 * [lambda: f"range({self.small(0, 5)})"] + [
                    lambda: f"range({self.small()}, {self.small()}, {self.pick('1 2 3 -1 -2')})",
                    lambda: f"range({self.small()}, {self.small(0, 9)})[{self.slice()}]",
                    lambda: of(self.dict_type(key=INT)),
                    lambda: of(SET) if self.chance(0.4) else f"sorted({of(SET)})",
                ]
            case ("str",):
                rules += [lambda: of(STR), lambda: f"{of(self.dict_type(key=STR))}.keys()"]
            case ("tuple", first, second):
                rules += 2 * [lambda: f"zip({each(first)}, {each(second)})"]
                rules += 2 * [lambda: f"{of(('dict', first, second))}.items()"] * (first in (INT, STR))
                rules += 2 * [lambda: f"enumerate({each(second)}{self.maybe(', ' + of(INT))})"] * (first == INT)
        return rules

    def dict_rules(self, key: Type, value: Type) -> list[Rule]:
        of, t = self.of, ("dict", key, value)
        return [
            lambda: f"{{{self.comprehension(lambda: f'{of(key)}: {of(value)}')}}}",
            lambda: f"dict({self.iterable(('tuple', key, value))})",
            lambda: f"dict.fromkeys({self.iterable(key)}, {of(value)})",
            lambda: f"{{**{of(t)}, {of(key)}: {of(value)}}}",
            lambda: f"({of(t)} | {of(t)})",
            lambda: f"{of(t)}.copy()",
        ]

    def set_rules(self) -> list[Rule]:
        of = self.of
        return [
            lambda: f"{{{self.comprehension(lambda: of(INT) + ' % 20')}}}",
            lambda: f"set(range({self.small()}, {self.small(0, 12)}))",
            lambda: f"({of(SET)} {self.pick('| & - ^')} {of(SET)})",
            lambda: f"{of(SET)}.{self.pick('union intersection difference symmetric_difference')}({of(SET)})",
            lambda: f"{of(SET)}.copy()",
        ]
