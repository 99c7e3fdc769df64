"""Statistics, control and large matrices, against SciPy and statsmodels on seeded data."""

import json
import subprocess
import sys

import mpmath
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import integrate, linalg, optimize, signal, stats
from statsmodels.stats import multitest, power, proportion

from support import AXIOM

SEEDS = range(4)


@pytest.fixture(scope="module")
def ask():
    with subprocess.Popen([AXIOM, "batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:

        def reply(problem, **more):
            engine.stdin.write(json.dumps({"problem": problem, **more}) + "\n")
            engine.stdin.flush()
            found = json.loads(engine.stdout.readline())
            assert found["success"], f"{problem[:300]}: {found['display']}"
            return found

        yield reply


def numbers(text):
    """A number or a nested list, as text or as the lists of `data`."""
    if isinstance(text, list):
        return np.array([numbers(item) for item in text])
    text = text.replace("*i", "*1j").replace("^", "**")
    return np.array(eval(text, {"sqrt": np.sqrt, "exp": np.exp, "ln": np.log, "pi": np.pi, "inf": np.inf, "i": 1j}))


def close(ours, theirs, tolerance=1e-8):
    np.testing.assert_allclose(numbers(ours), theirs, rtol=tolerance, atol=1e-11)


def listed(array):
    return str(np.asarray(array).tolist())


@pytest.mark.parametrize("seed", SEEDS)
def test_proportions(ask, seed):
    rng = np.random.default_rng(seed)
    m, n = (int(size) for size in rng.integers(10, 400, 2))
    j, k = int(rng.integers(1, m)), int(rng.integers(1, n))
    for side in ["two-sided", "smaller", "larger"]:
        for counts, sizes, value in [([j, k], [m, n], 0), (j, m, 0.4)]:
            data = ask(f"proportions_ztest({counts}, {sizes}, {value}, '{side}')")["data"]
            close([data["statistic"], data["p_value"]], proportion.proportions_ztest(counts, sizes, value, side))
    for method in ["normal", "wilson", "agresti_coull", "beta", "jeffreys"]:
        for count in [0, 1, j, m]:
            ours = ask(f"proportion_confint({count}, {m}, 0.1, '{method}')")["display"]
            close(ours, proportion.proportion_confint(count, m, 0.1, method))
    for method in ["newcomb", "wald", "agresti-caffo"]:
        ours = ask(f"confint_proportions_2indep({j}, {m}, {k}, {n}, method='{method}')")["display"]
        close(ours, proportion.confint_proportions_2indep(j, m, k, n, method=method))


@pytest.mark.parametrize("seed", SEEDS)
def test_summaries_and_adjusted_p_values(ask, seed):
    rng = np.random.default_rng(seed)
    figures = [round(rng.normal(), 2), round(rng.uniform(0.5, 3), 2), 9, round(rng.normal(), 2), 1.5, 14 + seed]
    for is_pooled in [True, False]:
        data = ask(f"ttest_ind_from_stats({str(figures)[1:-1]}, equal_var={is_pooled})")["data"]
        close([data["statistic"], data["p_value"]], stats.ttest_ind_from_stats(*figures, equal_var=is_pooled))

    p_values = [*np.round(rng.uniform(size=6) ** 3, 4).tolist(), 0.01, 0.01, 0, 1]
    for method in ["bonferroni", "sidak", "holm", "holm-sidak", "simes-hochberg", "fdr_bh", "fdr_by"]:
        data = ask(f"multipletests({p_values}, method='{method}')")["data"]
        with np.errstate(divide="ignore"):
            rejects, adjusted, *_ = multitest.multipletests(p_values, method=method)
        close(data["p_values"], adjusted)
        assert data["reject"] == rejects.tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_noncentral_distributions(ask, seed):
    rng = np.random.default_rng(seed)
    df, shift = round(rng.uniform(1, 30), 1), round(rng.uniform(0.1, 4), 2)
    for name, shapes in [("nct", (df, shift)), ("nct", (df, -shift)), ("ncx2", (df, shift)), ("ncf", (3, df, shift))]:
        law = getattr(stats, name)(*shapes)
        for level in [0.03, 0.9]:
            x = round(float(law.ppf(level)), 3)
            ours = ask(f"D = {name}{shapes}; [pdf(D, {x}), cdf(D, {x}), sf(D, {x}), quantile(D, {level})]")
            close(ours["display"], [law.pdf(x), law.cdf(x), law.sf(x), law.ppf(level)], 1e-7)


@pytest.mark.parametrize("seed", SEEDS)
def test_power(ask, seed):
    rng = np.random.default_rng(seed)
    effect, size = round(rng.uniform(0.2, 0.5), 2), int(rng.integers(15, 60))
    side = ["two-sided", "larger"][seed % 2]
    for name, size_name, more in [
        ("TTestPower", "nobs", {"alternative": side}),
        ("TTestIndPower", "nobs1", {"alternative": side, "ratio": 2}),
        ("NormalIndPower", "nobs1", {"alternative": side}),
        ("FTestAnovaPower", "nobs", {"k_groups": 3}),
        ("GofChisquarePower", "nobs", {"n_bins": 4}),
    ]:
        known = {"effect_size": effect, size_name: size, "power": 0.8}
        for unknown in known:
            given = {**known, unknown: None, "alpha": 0.05, **more}
            ours = ask(f"{name}().solve_power({', '.join(f'{key}={value!r}' for key, value in given.items())})")
            # The library's own root finder stops at 5 digits, so the answer is put back instead.
            plan = {**given, unknown: float(ours["display"])}
            wanted = plan.pop("power")
            assert getattr(power, name)().power(**plan) == pytest.approx(wanted, rel=1e-7)


@pytest.mark.parametrize("seed", SEEDS)
def test_models_on_named_columns(ask, seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"a": rng.normal(size=60), "time": rng.uniform(1, 9, 60), "g": rng.choice(list("uvw"), 60)})
    table["y"] = 1 + table.a - 0.2 * table.time + rng.normal(size=60)
    table["won"] = (table.y + rng.normal(size=60) > 0).astype(int)
    table["n"] = rng.poisson(np.exp(0.3 * table.a + 0.5))
    table = table.round(3)
    for verb, library, model in [
        ("ols", smf.ols, "y ~ a + time"),
        ("ols", smf.ols, "y ~ g*a + np.log(time) + I(a**2)"),
        ("ols", smf.ols, "np.sqrt(time) ~ C(g) + a - 1"),
        ("logit", smf.logit, "won ~ g + a + time"),
        ("poisson_regression", smf.poisson, "n ~ a + time"),
    ]:
        data = ask(f"{verb}('{model}', d, alpha=0.1)", data={"d": table.to_csv(index=False)})["data"]
        fit = library(model, table).fit(**({} if verb == "ols" else {"disp": 0}))
        terms = [term.replace("I(a**2)", "I(a ** 2)") for term in data["terms"]]
        assert sorted(terms) == sorted(fit.params.index)
        close(data["coefficients"], fit.params[terms], 1e-6)
        close(data["std_errors"], fit.bse[terms], 1e-6)
        close(data["p_values"], fit.pvalues[terms], 1e-6)
        close(data["ci"], fit.conf_int(0.1).loc[terms], 1e-6)
        close(data["aic"], fit.aic)
        if "- 1" not in model:
            close(data["p_value"], fit.f_pvalue if verb == "ols" else fit.llr_pvalue, 1e-6)


# The models, the scales and the far starts of NIST's hardest sets, with data of our own.
HARD_FITS = {
    "Meyer": ("b1*exp(b2/(x + b3))", [0.0056, 6181, 345], [2, 400000, 25000], (50, 125), 2.6),
    "Kowalik": ("b1*(x^2 + x*b2)/(x^2 + x*b3 + b4)", [0.193, 0.191, 0.123, 0.136], [25, 39, 41.5, 39], (0.06, 4), 2e-4),
    "Box": ("b1*(1 - exp(-b2*x))", [213.8, 0.547], [1, 1], (1, 10), 10),
    "Eckerle": ("b1/b2*exp(-((x - b3)/b2)^2/2)", [1.554, 4.089, 451.5], [1, 10, 500], (400, 500), 0.005),
    "Ratkowsky": ("b1/(1 + exp(b2 - b3*x))^(1/b4)", [699.6, 5.277, 0.76, 1.279], [100, 10, 1, 1], (1, 15), 8),
    "Bennett": ("b1*(b2 + x)^(-1/b3)", [-2523.5, 46.74, 0.932], [-2000, 50, 0.8], (7.4, 12.3), 1e-4),
    "Osborne": (
        "b1 + b2*exp(-x*b4) + b3*exp(-x*b5)",
        [0.375, 1.936, -1.465, 0.01287, 0.02212],
        [50, 150, -100, 1, 2],
        (0, 320),
        1e-3,
    ),
}


@pytest.mark.parametrize("name", HARD_FITS)
def test_a_planted_minimum_is_reached_from_far(ask, name):
    """The noise is made orthogonal to the model's derivatives, so the planted values are the minimum."""
    model, planted, start, ends, noise = HARD_FITS[name]
    xs = np.round(np.linspace(*ends, 33), 3).tolist()
    names = [f"b{k + 1}" for k in range(len(planted))]
    with mpmath.workdps(60):
        at = [mpmath.mpf(str(value)) for value in planted]
        function = eval(f"lambda x, {', '.join(names)}: {model.replace('^', '**')}", {"exp": mpmath.exp})
        curves = [lambda *b, x=x: function(mpmath.mpf(str(x)), *b) for x in xs]
        slopes = mpmath.matrix(
            [[mpmath.diff(f, at, tuple(row)) for row in np.eye(len(at), dtype=int).tolist()] for f in curves]
        )
        inverse = (slopes.T * slopes) ** -1
        errors = mpmath.matrix((noise * np.random.default_rng(1).normal(size=len(xs))).tolist())
        errors -= slopes * (inverse * (slopes.T * errors))
        ys = ", ".join(mpmath.nstr(f(*at) + error, 30) for f, error in zip(curves, errors, strict=True))
        variance = mpmath.norm(errors) ** 2 / (len(xs) - len(at))
        deviations = [float(mpmath.sqrt(variance * inverse[k, k])) for k in range(len(at))]

    starts = ", ".join(f"{name} = {value}" for name, value in zip(names, start, strict=True))
    data = ask(f"x = {xs}; y = [{ys}]; nls(y ~ {model}, start=[{starts}])")["data"]
    # Exchanging two exponentials gives the same curve.
    order = [0, 2, 1, 4, 3] if name == "Osborne" and float(data["coefficients"][1]) < 0 else range(len(planted))
    close([data["coefficients"][k] for k in order], planted, 1e-9)
    close([data["std_errors"][k] for k in order], deviations, 1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_control(ask, seed):
    rng = np.random.default_rng(seed)
    side, inputs = 2 + seed, 1 + seed % 2
    a, b, root = (np.round(rng.normal(size=shape), 2) for shape in [(side, side), (side, inputs), (side, side)])
    q, r = np.round(root @ root.T, 4), np.diag(np.arange(1.0, inputs + 1))
    names = f"A = {listed(a)}; B = {listed(b)}; Q = {listed(q)}; R = {listed(r)}; "
    cost = linalg.solve_continuous_are(a, b, q, r)
    for problem, wanted in [
        ("lyap(A, Q)", linalg.solve_continuous_lyapunov(a, -q)),
        ("dlyap(A, Q)", linalg.solve_discrete_lyapunov(a, q)),
        ("sylvester(A, R, B)", linalg.solve_sylvester(a, r, b)),
        ("care(A, B, Q, R)", cost),
        ("lqr(A, B, Q, R)", np.linalg.solve(r, b.T @ cost)),
        ("dare(A, B, Q, R)", linalg.solve_discrete_are(a, b, q, r)),
        ("c2d(A, B, 0.1)[1]", signal.cont2discrete((a, b, np.eye(side), 0 * b), 0.1)[1]),
    ]:
        close(ask(f"{names}evalf({problem})")["display"], wanted, 1e-7)

    poles = [-1 + 2j, -1 - 2j, *range(-2, -side, -1)]
    gain = numbers(ask(f"{names}place(A, B, {str(poles).replace('j', '*i')})")["display"])
    np.testing.assert_allclose(np.poly(a - b @ gain), np.poly(poles), rtol=1e-5)
    for matrix in [a, a - b @ gain, np.round(a / 4, 4)]:
        values = np.linalg.eigvals(matrix)
        ours = ask(f"M = {listed(matrix)}; [is_stable(M), is_stable(M, discrete=true)]")["display"]
        assert json.loads(ours) == [all(values.real < 0), all(abs(values) < 1)]


@pytest.mark.parametrize("seed", SEEDS)
def test_margins(ask, seed):
    rng = np.random.default_rng(seed)
    gain, corners = int(rng.integers(2, 300)), np.round(rng.uniform(0.5, 9, 2), 1)
    system = signal.ZerosPolesGain([], [0, *-corners], gain)
    response = lambda w: signal.freqresp(system, [w])[1][0]  # noqa: E731
    at_unit = optimize.brentq(lambda w: abs(response(w)) - 1, 1e-3, 1e3)
    at_turn = optimize.brentq(lambda w: response(w).imag, 1e-3, 1e3)
    data = ask(f"margin({gain}/(s*(s + {corners[0]})*(s + {corners[1]})))")["data"]
    ours = [data[key] for key in ["gain_margin", "phase_margin", "phase_crossover", "gain_crossover"]]
    close(ours, [1 / abs(response(at_turn)), np.angle(-response(at_unit), deg=True), at_turn, at_unit])


@pytest.mark.parametrize(("seed", "side"), [(0, 7), (1, 12), (2, 50)])
def test_large_matrices(ask, seed, side):
    a = np.round(np.random.default_rng(seed).normal(size=(side, side)), 2)
    close(ask(f"expm({listed(a)})")["display"], linalg.expm(a), 1e-7)

    for matrix in [a, np.round(a + a.T, 2)]:
        found = ask(f"eigenvects({listed(matrix)})")
        values, vectors = numbers(found["data"]["eigenvalues"]), numbers(found["display"])
        np.testing.assert_allclose(np.sort_complex(values), np.sort_complex(linalg.eigvals(matrix)), rtol=1e-8)
        vectors = vectors / np.linalg.norm(vectors, axis=0)
        np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-7)

    for matrix in [a, a[:, 2:], a[2:], np.hstack([a, a[:, :2]]).T[:, :-1], np.hstack([a[:, 2:], a[:, 2:4]])]:
        found = ask(f"F = evalf(svd({listed(matrix)})); [flatten(F[0]), F[1], flatten(F[2])]")["display"]
        u, sizes, v = (np.array(part) for part in json.loads(found))
        u, v = u.reshape(len(matrix), -1), v.reshape(-1, len(sizes))
        np.testing.assert_allclose(sizes, linalg.svdvals(matrix), rtol=1e-8, atol=1e-12)
        np.testing.assert_allclose(u * sizes @ v.T, matrix, atol=1e-7)
        np.testing.assert_allclose([u.T @ u, v.T @ v], [np.eye(len(sizes))] * 2, atol=1e-8)


LAWS = {
    "Uniform(-1, 2)": stats.uniform(-1, 3),
    "Exponential(2)": stats.expon(scale=0.5),
    "Normal(1, 2)": stats.norm(1, 2),
    "Gamma(2, 3)": stats.gamma(2, scale=3),
    "Beta(2, 3)": stats.beta(2, 3),
    "Poisson(3)": stats.poisson(3),
    "Binomial(5, 0.3)": stats.binom(5, 0.3),
    "Geometric(0.4)": stats.geom(0.4),
}


def mean_of(law, function, corners=()):
    if hasattr(law, "dist") and hasattr(law.dist, "pmf"):
        return sum(function(k) * law.pmf(k) for k in range(80))
    low, high = law.ppf(1e-15), law.isf(1e-15)
    corners = [corner for corner in corners if low < corner < high]
    return integrate.quad(lambda x: function(x) * law.pdf(x), low, high, points=corners or None, limit=200)[0]


@pytest.mark.parametrize("first", LAWS)
def test_random_variables(ask, first):
    x = LAWS[first]
    for problem, wanted in [
        ("E(X^3 - X)", mean_of(x, lambda v: v**3 - v)),
        ("E(abs(X - 1/2))", mean_of(x, lambda v: abs(v - 0.5), [0.5])),
        ("E(X | X > 1/2)", mean_of(x, lambda v: v * (v > 0.5), [0.5]) / x.sf(0.5)),
        ("P(X^2 <= 4 or X > 3)", mean_of(x, lambda v: v * v <= 4 or v > 3, [-2, 2, 3])),
    ]:
        close(ask(f"X ~ {first}; evalf({problem})")["display"], wanted, 1e-6)
    for second in ["Uniform(-1, 2)", "Exponential(2)", "Binomial(5, 0.3)"]:
        y = LAWS[second]
        wanted = mean_of(y, lambda v, x=x: x.cdf(1 + 2 * v), np.arange(-2, 30) / 2)
        close(ask(f"X ~ {first}; Y ~ {second}; evalf(P(X - 2*Y <= 1))")["display"], wanted, 1e-6)


SCRIPT = """
import numpy as np
import statsmodels.api as sm
from scipy import linalg, stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import NormalIndPower, TTestIndPower
from statsmodels.stats.proportion import proportion_confint, proportion_effectsize, proportions_ztest

z, p = proportions_ztest(np.array([200, 250]), [4000, 4100], alternative="smaller")
print(round(z, 8), round(p, 8), np.round(proportion_confint(25, 410, method="wilson"), 8))
print(round(TTestIndPower().solve_power(effect_size=0.5, nobs1=None, alpha=0.05, power=0.8), 3))
print(round(NormalIndPower().power(proportion_effectsize(0.06, 0.05), 5000, 0.05, ratio=2), 8))
print(*multipletests([0.01, 0.04, 0.03], method="fdr_bh")[:2])
x = sm.add_constant(np.array([1.0, 2, 3, 4, 5, 6]))
fit = sm.OLS([2.1, 3.9, 6.2, 7.8, 10.1, 12.2], x).fit()
print(fit.params, fit.bse, fit.conf_int(), round(fit.rsquared, 8))
print(sm.Logit([0, 0, 1, 0, 1, 1], x).fit(disp=0).pvalues.round(6))
print(linalg.solve_continuous_are(np.array([[0, 1], [-2, -3]]), [[0], [1]], np.eye(2), [[1]]))
print(round(stats.nct.cdf(2, 10, 1), 8), round(stats.ncx2.ppf(0.9, 3, 2), 8), round(stats.ncf(2, 9, 4).sf(3), 8))
"""


def test_a_script_prints_what_the_libraries_print(ask):
    theirs = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True).stdout
    assert ask(SCRIPT)["printed"].strip() == theirs.strip()
