"""Draws small Python programs that end, from a typed grammar of statements."""

import random
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from scripts.expressions import BOOL, INT, SET, STR, Expressions, Type
from scripts.record import execute

Lines = list[str]

MAX_STEPS = 1500
MAX_WEIGHT = 1500
DATA = ("int", "bool", "str", "list", "dict", "tuple", "set", "object")
ERRORS = "ValueError KeyError IndexError ZeroDivisionError TypeError"


def indented(lines: Lines) -> Lines:
    return ["    " + line for line in lines]


class Statements(Expressions):
    """`assignable` holds the names that may be rebound here, and `result` the type that the function around gives."""

    def __init__(self, draw: random.Random) -> None:
        super().__init__(draw)
        self.assignable: set[str] = set()
        self.globals: set[str] = set()
        self.result: Type | None = None
        self.in_loop = False
        self.nesting = 0
        self.serial = 0

    def program(self) -> str:
        lines = [line for _ in range(self.draw.randint(2, 4)) for line in self.definition()]
        for _ in range(self.draw.randint(3, 7)):
            # Most failures are caught, so that the rest of the program still runs.
            lines += self.statement() if self.chance(0.65) else self.attempt()
        return "\n".join(lines + [f"print({self.shown(name, type_)})" for name, type_ in self.named(*DATA)]) + "\n"

    def fresh(self, stem: str) -> str:
        self.serial += 1
        return f"{stem}{self.serial}"

    def bind(self, stem: str, type_: Type) -> str:
        name = self.fresh(stem)
        self.names[name] = type_
        self.assignable.add(name)
        if self.result is None:
            self.globals.add(name)
        return name

    def shown(self, value: str, type_: Type) -> str:
        return f"sorted({value})" if type_ == SET and self.chance(0.75) else value

    def statement(self) -> Lines:
        simple = [self.definition, self.unpacking, self.alias, self.jump]
        simple += 2 * [self.assignment, self.output] + 4 * [self.mutation]
        compound = [self.branch, self.for_loop, self.for_loop, self.while_loop, self.attempt, self.closures]
        compound += [self.function, self.function, self.recursion] + [self.class_] * (self.nesting == 0)
        return self.draw.choice(compound if self.chance(0.55 - 0.2 * self.nesting) else simple)()

    def block(self, added: dict[str, Type] | None = None, last: Callable[[], Lines] = list) -> Lines:
        self.nesting += 1
        with self.scope(added or {}):
            lines = [line for _ in range(self.draw.choice((1, 1, 2, 3))) for line in self.statement()] + last()
        self.nesting -= 1
        return indented(lines)

    # Simple statements

    def definition(self) -> Lines:
        type_ = ("generator", self.element_type()) if self.chance(0.06) else self.any_type()
        value = self.literal(type_) if self.chance(0.4) else self.of(type_)
        return [f"{self.bind('v', type_)} = {value}"]

    def alias(self) -> Lines:
        if not (shared := self.named("list", "dict", "set", "object")):
            return self.definition()
        name, type_ = self.draw.choice(shared)
        if type_[0] in ("list", "dict") and self.chance(0.4):
            return [f"{self.bind('v', ('list', type_))} = [{name}] * 2"]
        return [f"{self.bind('v', type_)} = {name}"]

    def unpacking(self) -> Lines:
        if self.chance(0.5):
            parts = self.any_type(1), self.any_type(0), self.any_type(0)
            value = self.of(("tuple", parts[0], ("tuple", *parts[1:])))
            return ["{}, ({}, {}) = ".format(*(self.bind("v", part) for part in parts)) + value]
        element = self.element_type()
        value = self.iterable(element) if self.chance(0.2) else f"[*{self.iterable(element)}, {self.of(element)}]"
        targets = [self.bind("v", element), "*" + self.bind("v", ("list", element))]
        return [f"{', '.join(self.draw.sample(targets, 2))} = {value}"]

    def targets(self) -> list[tuple[str, Type]]:
        """The places that can be assigned to. Now and then one is an outer name, which that makes local."""
        places = [(name, type_) for name, type_ in self.places() if type_[0] in DATA]
        found = [(name, type_) for name, type_ in places if name in self.assignable or "." in name or self.chance(0.03)]
        found += [
            (f"{name}[{self.index()}]", type_[1]) for name, type_ in places if type_[0] == "list" and self.chance(0.4)
        ]
        return found

    def assignment(self) -> Lines:
        if not (targets := self.targets()):
            return self.definition()
        target, type_ = self.draw.choice(targets)
        other = self.draw.choice([name for name, found in targets if found == type_])
        operators = {"int": "+ + - * // % & | ^", "str": "+", "list": "+", "set": "| & - ^", "dict": "|"}.get(type_[0])
        if operators and self.chance(0.55):
            return [f"{target} {self.pick(operators)}= {self.of(type_)}"]
        if other != target and self.chance(0.7):
            swap = f"{target}, {other} = {other}, {target if self.chance(0.5) else self.of(type_)}"
            return [swap if self.chance(0.7) else f"{target} = {other} = {self.of(type_)}"]
        if target.isidentifier() and self.chance(0.2):
            return [f"print(({target} := {self.of(type_)}) == {self.of(type_)})"]
        return [f"{target} = {self.of(type_)}"]

    def mutation(self) -> Lines:
        if not (places := [place for place in self.places() if place[1][0] in ("list", "dict", "set")]):
            return self.assignment()
        name, type_ = self.draw.choice(places)
        while type_[-1][0] in ("list", "dict") and self.chance(0.5):
            inner = (
                f".setdefault({self.of(type_[1])}, {self.of(type_[2])})" if type_[0] == "dict" else f"[{self.index()}]"
            )
            name, type_ = name + inner, type_[-1]

        of, pick = self.of, self.pick
        rules: list[Callable[[], str]]
        if type_[0] == "list":
            element = type_[1]
            rules = 3 * [lambda: f"{name}.append({of(element)})"] + [
                lambda: f"{name}.extend({of(type_)})",
                lambda: f"{name}.insert({self.small(-6, 6)}, {of(element)})",
                lambda: f"{name}[{self.slice()}] = {self.iterable(element)}",
                lambda: f"{name}[{self.small()}:{self.small()}] = {of(type_)}",
                lambda: f"del {name}[{self.slice() if self.chance(0.7) else self.index()}]",
                lambda: f"{name}.sort({self.ordering(element)}{self.maybe(', reverse=True')})",
                lambda: f"{name}.{pick('reverse reverse pop pop clear')}()",
                lambda: f"{name}.remove({of(element) if self.chance(0.3) else f'{name}[{self.index()}]'})",
            ]
        elif type_[0] == "dict":
            _, key, value = type_
            rules = 3 * [lambda: f"{name}[{of(key)}] = {of(value)}"] + [
                lambda: f"{name}.update({of(type_)})",
                lambda: f"print({name}.pop({of(key)}, None), {name}.{pick('keys values items')}())",
                lambda: f"del {name}[{of(key) if self.chance(0.3) else f'list({name})[{self.index()}]'}]",
                lambda: f"print({name}.{pick('popitem popitem clear')}())",
            ]
        else:
            rules = 3 * [lambda: f"{name}.{pick('add add add discard discard remove')}({self.small(0, 19)})"]
            rules += [lambda: f"{name}.{pick('update difference_update intersection_update')}({of(SET)})"]
        return [self.draw.choice(rules)()]

    def output(self) -> Lines:
        types = [self.any_type() for _ in range(self.draw.randint(1, 2))]
        arguments = [self.shown(self.of(type_), type_) for type_ in types]
        arguments += ["*" + self.iterable(self.element_type())] * self.chance(0.15)
        arguments += [f"{self.pick('sep end')}={self.literal(STR)}"] * self.chance(0.15)
        return [f"print({', '.join(arguments)})"]

    def jump(self) -> Lines:
        exits = ["break", "continue"] * 2 * self.in_loop
        if self.result:
            exits += ["return" if self.result[0] == "generator" else f"return {self.of(self.result)}"] * 2
        if self.nesting and self.chance(0.3):
            exits += [f"raise {self.pick(ERRORS)}({self.of(STR)})", f"assert {self.condition()}, {self.of(STR)}"]
            exits += [f"print({self.of(self.any_type(1))} {self.pick('+ - <')} {self.of(self.any_type(1))})"]
        return [f"if {self.condition()}:", "    " + self.draw.choice(exits)] if exits else self.output()

    def yields(self) -> Lines:
        if not self.result or self.result[0] != "generator":
            return []
        element = self.result[1]
        return [f"yield {self.of(element)}" if self.chance(0.75) else f"yield from {self.iterable(element)}"]

    # Compound statements

    def otherwise(self, probability: float) -> Lines:
        return ["else:", *self.block()] if self.chance(probability) else []

    def branch(self) -> Lines:
        lines = [f"if {self.condition()}:", *self.block(last=self.yields)]
        if self.chance(0.25):
            lines += [f"elif {self.condition()}:", *self.block()]
        return lines + self.otherwise(0.5)

    def loop_body(self, added: dict[str, Type]) -> Lines:
        outer, self.in_loop = self.in_loop, True
        lines = self.block(added, self.yields)
        self.in_loop = outer
        return lines

    def for_loop(self) -> Lines:
        element = ("tuple", self.key_type(), self.element_type()) if self.chance(0.25) else self.element_type()
        source, (_, names) = self.iterable(element), self.target(element)
        # A loop's variable outlives it, so it must not change the type of a name that is in scope.
        names = {self.fresh(name): type_ for name, type_ in names.items()}
        self.assignable |= set(names)
        return [f"for {', '.join(names)} in {source}:", *self.loop_body(names), *self.otherwise(0.2)]

    def while_loop(self) -> Lines:
        counter = self.fresh("n")
        self.names[counter] = INT
        head = f"while {counter} < {self.draw.randint(0, 5)}{self.maybe(' and ' + self.condition(), 0.3)}:"
        return [f"{counter} = 0", head, f"    {counter} += 1", *self.loop_body({}), *self.otherwise(0.2)]

    def attempt(self) -> Lines:
        lines = ["try:", *self.block(last=self.yields)]
        if self.chance(0.3):
            caught = self.pick(ERRORS + " LookupError ArithmeticError (KeyError,ValueError)")
            lines += [f"except {caught}:", *self.block(last=lambda: ["raise"] * self.chance(0.1))]
        if self.chance(0.9):
            lines += ["except Exception as error:", "    print(type(error).__name__)", *self.otherwise(0.15)]
            if self.chance(0.75):
                return lines
        # CPython finalises an abandoned generator when its last reference goes, which the language does not promise.
        if self.result and self.result[0] == "generator":
            return lines + ["finally:", "    pass"]
        return lines + ["finally:", *indented(self.draw.choice((self.output, self.assignment, self.mutation))())]

    # Functions and classes

    @contextmanager
    def frame(self, result: Type, parameters: dict[str, Type]) -> Iterator[Lines]:
        """Enters a function, and gives the declarations of the outer names that it may rebind."""
        outer = self.assignable, self.result, self.in_loop
        shared = [name for name, _ in self.named(*DATA) if name in self.assignable and name not in parameters]
        shared = [name for name in shared if self.chance(0.4)][:3]
        is_global = {name: self.result is None or name in self.globals for name in shared}
        self.globals |= {name for name in shared if is_global[name]}
        self.assignable, self.result, self.in_loop = {*shared, *parameters}, result, False
        with self.scope(parameters):
            yield [f"    {'global' if is_global[name] else 'nonlocal'} {name}" for name in shared]
        self.assignable, self.result, self.in_loop = outer

    def body(self, result: Type, parameters: dict[str, Type]) -> Lines:
        def last() -> Lines:
            if result[0] == "function":
                name, lines = self.fresh("f"), self.body(result[1], {})
                return [f"def {name}():", *lines, f"return {name}"]
            return self.yields() or [f"return {self.of(result)}"]

        with self.frame(result, parameters) as declarations:
            return declarations + self.block(last=last)

    def function(self) -> Lines:
        results = (self.any_type(), self.any_type(), ("generator", self.element_type()), ("function", self.any_type()))
        result = self.draw.choice(results)
        required = {self.fresh("a"): self.any_type() for _ in range(self.draw.randrange(3))}
        optional = {self.fresh("a"): self.any_type() for _ in range(self.draw.choice((0, 0, 1, 2)))}
        rest = {self.fresh("a"): ("iterable", INT)} if self.chance(0.15) else {}
        header = [*required, *("*" + name for name in rest), *(f"{k}={self.of(t)}" for k, t in optional.items())]
        lines = self.body(result, required | optional | rest)
        name = self.bind("f", ("function", result, *required.values()))

        def call() -> str:
            by_name = [f"{k}={self.of(t)}" for k, t in optional.items() if self.chance(0.5)]
            by_place = [self.of(t) for t in [*required.values(), *[INT, INT] * len(rest)]]
            return f"{name}({', '.join(by_place + by_name[::-1])})"

        lines = [f"def {name}({', '.join(header)}):", *lines]
        for _ in range(self.draw.randint(1, 2)):
            value = call()
            kept = self.bind("v", result)
            lines.append(f"{kept} = {value}")
            if result[0] in ("function", "generator"):
                lines.append(f"print({kept}(), {kept}())" if result[0] == "function" else f"print(next({kept}, None))")
                lines += [f"print(list({kept}))"] * (result[0] == "generator" and self.chance(0.6))
        return lines

    def recursion(self) -> Lines:
        name, level, carried, below = (self.fresh(stem) for stem in "faav")
        result, carried_type = self.any_type(), self.any_type()
        with self.frame(result, {level: INT, carried: carried_type}) as declarations:
            self.assignable.remove(level)
            base = [f"if {level} <= 0:", f"    return {self.of(result)}"]
            step = [f"{below} = {name}({level} - 1, {self.of(carried_type)})"]
            rest = self.block({below: result}, lambda: [f"return {self.of(result)}"])
        start = f"{name}({self.small(0, 4)}, {self.of(carried_type)})"
        lines = [f"def {name}({level}, {carried}):", *declarations, *indented(base + step), *rest]
        return [*lines, f"{self.bind('v', result)} = {start}"]

    def closures(self) -> Lines:
        """Functions made in a loop, which see its variable late unless a default holds it."""
        result, element, made = self.any_type(1), self.element_type(), self.fresh("fs")
        source = self.iterable(element)
        with self.scope({"i": element}):
            function = f"lambda{self.maybe(' i=i')}: (i, {self.of(result)})"
        return [f"{made} = [{function} for i in {source}]", f"print([g() for g in {made}])"]

    def class_(self) -> Lines:
        name = self.fresh("C")
        fields = tuple((field, self.any_type(1)) for field in "xy"[: self.draw.randint(1, 2)])
        names = [field for field, _ in fields]
        lines = [f"made = {self.literal(INT)}", f"def __init__(self, {', '.join(names)}):", f"    {name}.made += 1"]
        lines += [f"    self.{field} = {field}" for field in names]
        lines += ["def __repr__(self):", f"    return type(self).__name__ + repr([self.{', self.'.join(names)}])"]
        if self.chance(0.4):
            lines += ["def __eq__(self, other):", "    return self.x == other.x"]

        # A method sees those before it, so that none calls itself.
        methods: tuple[tuple[str, Type], ...] = ()
        for _ in range(self.draw.randint(1, 2)):
            method, parameter = self.fresh("m"), self.fresh("a")
            result, taken = self.any_type(1), self.any_type(1)
            parameters = {"self": ("object", name, fields, methods), parameter: taken}
            lines += [f"def {method}(self, {parameter}):", *self.body(result, parameters)]
            methods += ((method, ("function", result, taken)),)
        if self.chance(0.2):
            lines += ["def __bool__(self):", f"    return bool(self.x) != {self.literal(BOOL)}"]
        lines = [f"class {name}:", *indented(lines)]

        if self.chance(0.3):
            base, name = name, self.fresh("C")
            with self.scope({"self": ("object", base, fields, ()), "a": taken, "inherited": result}):
                override = ["inherited = super()." + method + "(a)", *self.output(), f"return {self.of(result)}"]
            lines += [f"class {name}({base}):", f"    def {method}(self, a):", *indented(indented(override))]

        type_ = ("object", name, fields, methods)
        value, argument = self.literal(type_), self.of(taken)
        instance = self.bind("o", type_)
        return [*lines, f"{instance} = {value}", f"print({instance}.{method}({argument}), {instance}.made)"]


class TooCostly(BaseException):
    """Not an `Exception`, so that the program cannot catch it."""


def weight(value: Any, depth: int = 0) -> int:
    """Roughly how much it would take to print a value."""
    if depth > 12:
        raise TooCostly
    if isinstance(value, int):
        return value.bit_length() // 3
    if isinstance(value, str):
        return len(value)
    if isinstance(value, dict):
        value = [*value, *value.values()]
    elif hasattr(value, "made") and not isinstance(value, type):
        value = list(vars(value).values())
    if not isinstance(value, list | tuple | set):
        return 0
    return len(value) + sum(weight(part, depth + 1) for part in value)


def is_fit(source: str, may_raise: bool) -> bool:
    """Whether the program ends within a number of steps, with no value grown large. The clock plays no part."""
    steps = 0

    def watch(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal steps
        if frame.f_code.co_filename != "<script>":
            return None
        steps += 1
        values = [value for name, value in (frame.f_globals | frame.f_locals).items() if name != "__builtins__"]
        if steps > MAX_STEPS or weight(values) > MAX_WEIGHT:
            raise TooCostly
        return watch

    sys.settrace(watch)
    try:
        printed, error = execute(source)
        # A `finally` that fails can replace the signal, but raising it has ended the tracing.
        exceeded = sys.gettrace() is None
    except TooCostly:
        return False
    finally:
        sys.settrace(None)
    ends_well = error is None or (may_raise and not isinstance(error, RecursionError))
    return ends_well and not exceeded and len(printed) < 4000


def program(seed: int, number: int) -> str:
    """The program with this number. It depends on no other, so one can be drawn again alone."""
    draw = random.Random(f"{seed} {number}")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        while not is_fit(source := Statements(draw).program(), may_raise=draw.random() < 0.2):
            pass
    return source
