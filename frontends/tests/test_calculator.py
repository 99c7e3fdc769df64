"""The 13 calculator tools."""

from support import stdio_client

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
ANSWERS = [
    (
        "evaluate",
        {"expression": "rate*hours + ln(E) + I^2", "variables": {"rate": 0.1, "hours": "3"}},
        {"result": "3/10", "decimal": "0.3"},
    ),
    ("evaluate", {"expression": "E*I", "variables": {"E": 2, "I": 3}}, {"result": "6"}),
    ("transform", {"expression": "x^2 - 1", "operation": "factor"}, {"result": "(x - 1)*(x + 1)"}),
    (
        "transform",
        {"expression": "x - y", "operation": "substitute", "substitutions": {"x": "y", "y": 1}},
        {"result": "y - 1"},
    ),
    ("transform", {"expression": "sin(x)^2 + cos(x)^2", "operation": "trigsimp"}, {"result": "1"}),
    ("transform", {"expression": "0.3333333333", "operation": "nsimplify"}, {"result": "1/3"}),
    ("solve", {"equations": ["x + y = 10", "x - y = 2"], "variables": ["x", "y"]}, {"result": "{[6, 4]}"}),
    ("solve", {"equations": "x^2 + 1", "domain": "complex"}, {"solutions": ["-i", "i"]}),
    ("solve", {"equations": "x^2 = 2", "numeric_only": True, "precision": 4}, {"solutions": ["-1.414", "1.414"]}),
    ("solve", {"equations": "cos(x) = x", "numeric_only": True, "initial_guess": 1}, {"result": "0.7390851332"}),
    ("calculus", {"expression": "t^4", "operation": "derivative", "order": 2}, {"result": "12*t^2"}),
    ("calculus", {"expression": "exp(-x)", "operation": "integral", "lower": 0, "upper": "oo"}, {"result": "1"}),
    ("calculus", {"expression": "1/x", "operation": "limit", "direction": "left"}, {"result": "-inf"}),
    ("calculus", {"expression": "exp(x)", "operation": "series", "order": 2}, {"result": "1 + x + x^2/2"}),
    ("calculus", {"expression": "k^2", "operation": "sum", "lower": 1, "upper": 10}, {"result": "385"}),
    ("calculus", {"expression": "x^2*y", "operation": "gradient"}, {"result": "[2*x*y, x^2]"}),
    ("analyze_function", {"expression": "x^3 - x"}, {"symmetry": "odd"}),
    (
        "solve_ode",
        {"equation": "y'' + y = 0", "initial_conditions": {"y(0)": 1, "y'(0)": 0}, "function": "y"},
        {"result": "cos(x)"},
    ),
    (
        "solve_ode",
        {"equation": "u' = 2u", "initial_conditions": ["u(0) = 1"], "function": "u", "variable": "t"},
        {"result": "exp(2*t)"},
    ),
    ("matrix", {"matrix": [[1, 2], [3, "a"]], "operation": "determinant"}, {"result": "a - 6"}),
    (
        "matrix",
        {"matrix": [[1, 2], [3, 4]], "other": [[0, 1], [1, 0]], "operation": "multiply"},
        {"result": "[[2, 1], [4, 3]]"},
    ),
    (
        "matrix",
        {"matrix": [[2, 0], [0, 4]], "other": [1, 1], "operation": "solve", "numeric": True},
        {"result": "[0.5, 0.25]"},
    ),
    ("statistics", {"data": X}, {"mean": "3", "var": "5/2"}),
    ("statistics", {"data": X, "y": X, "operation": "correlation", "method": "kendall"}, {"result": "1"}),
    ("regression", {"x": X, "y": Y, "predict": 10}, {"slope": "3/5", "prediction": "41/5"}),
    (
        "probability",
        {"distribution": "binomial", "parameters": {"p": 0.5, "n": 10}, "operation": "cdf", "x": 3},
        {"result": "11/64"},
    ),
    ("probability", {"distribution": "normal", "operation": "quantile", "q": 0.5}, {"result": "0"}),
    ("hypothesis_test", {"test": "binomial_test", "k": 9, "n": 10, "alternative": "greater"}, {"reject": True}),
    ("hypothesis_test", {"test": "anova", "groups": [X, Y], "alpha": 0.01}, {"reject": False}),
    ("hypothesis_test", {"test": "two_sample_t", "sample1": X, "sample2": Y, "equal_var": True}, {"df": "8"}),
    ("number_theory", {"operation": "factorize", "numbers": [360]}, {"result": "2^3*3^2*5"}),
    (
        "number_theory",
        {"operation": "mod_pow", "numbers": [2, 100], "modulus": 1001},
        {"result": str(pow(2, 100, 1001))},
    ),
    ("number_theory", {"operation": "crt", "numbers": [2, 3], "modulus": [3, 5]}, {"result": "8"}),
    ("number_theory", {"operation": "from_base", "numbers": ["1e3"], "base": 16}, {"result": "483"}),
    ("convert_units", {"quantity": "100 km/h", "to_unit": "m/s"}, {"result": "250/9 m/s"}),
]
REFUSALS = [
    ("calculus", {"expression": "x, x) + diff(x", "operation": "derivative"}, "`expression`"),
    ("calculus", {"expression": "x", "operation": "derivative", "variable": "x := 1; x"}, "must be one expression"),
    ("calculus", {"expression": "x", "operation": "derivative", "lower": 0}, "`lower` has no use"),
    ("calculus", {"expression": "x", "operation": "integral", "upper": 1}, "needs `lower`"),
    ("number_theory", {"operation": "is_prime", "numbers": [10**30 + 57]}, "may have lost digits"),
    ("statistics", {"data": list(range(51))}, "the limit is 50"),
]


async def test_the_tools_answer_or_say_why_not():
    faults = []
    async with stdio_client("mcp", "--tools", "calculator", "--max-data-points", "50") as client:
        names = {tool.name for tool in (await client.list_tools()).tools}
        for name, arguments, expected in ANSWERS + REFUSALS:
            reply = (await client.call_tool(name, arguments)).structured_content
            is_right = (
                expected in reply.get("display", "") if isinstance(expected, str) else expected.items() <= reply.items()
            )
            faults += [] if is_right else [f"{name} {arguments}: {str(reply)[:200]}"]
    assert len(names) == 13 and names == {name for name, _, _ in ANSWERS}
    assert not faults, "\n".join(faults)
