//! What the standard library, NumPy and SciPy refuse or warn of, and how their objects reach
//! formulas and later cells. The scoreboard's cases compare what they print with CPython.

use axiom_api::{Options, Session, compute};

use crate::{check, check_cells};

#[test]
fn an_int64_that_would_wrap_around_is_refused() {
    check(&[
        ("print(np.arange(1, 21).prod())", "2432902008176640000"),
        ("print(np.arange(1, 22).prod())", "!unsolved"),
        (
            "print(np.arange(1, 22).prod(dtype=object))",
            "51090942171709440000",
        ),
        ("print(np.array([2**62, 2**62]).sum())", "!unsolved"),
        (
            "print(np.linalg.matrix_power([[1, 1], [1, 0]], 100))",
            "!unsolved",
        ),
        (
            "try: print(np.int64(2) ** 64)\nexcept Exception: print(0)",
            "!unsolved",
        ),
    ]);
}

#[test]
fn a_result_that_rests_on_a_method_we_do_not_follow_is_withheld() {
    let program = "from scipy.optimize import linprog\nr = linprog([1, 1], [[-1, -1]], [-3])\n";
    let spectrum = "values, vectors = np.linalg.eigh(np.diag(np.arange(30)))\n";
    let decay = "from scipy.integrate import solve_ivp\n\
                 s = solve_ivp(lambda t, y: -y, [0, 2], [1], 'BDF', rtol=1e-9)\n";
    check(&[
        (&format!("{program}print(int(r.fun))"), "3"),
        (&format!("{program}print(r.x)"), "!unsolved"),
        (&format!("{spectrum}print(int(values[-1]))"), "29"),
        (&format!("{spectrum}print(vectors[0, 0])"), "!unsolved"),
        (&format!("{decay}print(int(s.t[-1]))"), "2"),
        (&format!("{decay}print(s.t[1])"), "!unsolved"),
        (
            "print(np.random.default_rng(1).binomial(1000, 0.5))",
            "!unsolved",
        ),
    ]);
}

#[test]
fn no_argument_is_dropped() {
    let minimize = "from scipy.optimize import minimize\nf = lambda x: x[0] ** 2\n";
    check(&[
        ("print(np.ones(2, dtype=np.int8))", "!unsolved"),
        ("print(np.sum([1, 2], where=[True, False]))", "!unsolved"),
        (
            "import scipy.stats\nprint(scipy.stats.norm.cdf(1, sigma=2))",
            "!unsolved",
        ),
        (
            &format!("{minimize}print(minimize(f, 1, options={{'norm': 1}}).x)"),
            "!unsolved",
        ),
        (
            &format!("{minimize}print(minimize(f, 1, method='BFGS', bounds=[(1, 2)]).x)"),
            "!unsolved",
        ),
    ]);
}

#[test]
fn a_doubtful_result_has_a_warning() {
    let scripts = [
        ("import random\nprint(random.random())", true),
        (
            "import random\nrandom.seed(1)\nprint(random.random())",
            false,
        ),
        (
            "from scipy.integrate import quad\nprint(quad(lambda x: 1 / x, 0, 1))",
            true,
        ),
        (
            "from scipy.integrate import quad\nprint(quad(lambda x: 1 / x, 1, 2))",
            false,
        ),
        (
            "from scipy.optimize import fsolve\nprint(fsolve(lambda x: x * x + 1, 1))",
            true,
        ),
        (
            "from scipy.optimize import fsolve\nprint(fsolve(lambda x: x * x - 1, 2))",
            false,
        ),
    ];
    for (script, is_doubtful) in scripts {
        let reply = compute(script, &Options::default());
        let warnings = reply["warnings"].as_array().map_or(0, Vec::len);
        assert!(reply.get("error").is_none(), "{reply}");
        assert_eq!(warnings > 0, is_doubtful, "{reply}");
    }
}

#[test]
fn the_objects_of_libraries_last_between_cells() {
    check_cells(&[
        (
            "import numpy as np\nm = np.array([[1, 2], [3, 4]])\nm.T",
            "[[1, 3], [2, 4]]",
        ),
        ("det(m)", "-2"),
        (
            "from collections import deque\nd = deque([1, 2], 2)\nlen(d)",
            "2",
        ),
        ("d.append(5)\nprint(sum(d))", "7"),
        (
            "from decimal import Decimal\nprice = Decimal('1.25')\nprice",
            "5/4",
        ),
        ("print(int(price * 4))", "5"),
        (
            "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int = 3\nP().x",
            "3",
        ),
        ("print(P(4).x + P().x)", "7"),
    ]);
}

/// The numbers are those that CPython and NumPy give for the same lines in one program.
#[test]
fn the_settings_of_libraries_last_between_cells() {
    check_cells(&[
        ("from decimal import *\ngetcontext().prec = 3\n0", "0"),
        ("print(Decimal(2) / 3)", "667/1000"),
        ("getcontext().prec = 2\nprint(1 / 0)", "!undefined"),
        (
            "with localcontext(prec=1):\n    print(Decimal(2) / 3)",
            "7/10",
        ),
        ("def third(x): return Decimal(x) / 3\nprint(0)", "0"),
        ("third(1)", "333/1000"),
        (
            "import random\nrandom.seed(1)\nrandom.randint(1, 1000)",
            "138",
        ),
        ("print(random.Random(1).randint(1, 1000))", "138"),
        ("print(random.randint(1, 1000))", "583"),
        ("print(random.randint(1, 1000))", "868"),
        (
            "import numpy as np\nnp.random.seed(1)\nnp.random.randint(1000)",
            "37",
        ),
        ("print(np.random.randint(1000))", "235"),
        ("np.set_printoptions(precision=2)\nprint(0)", "0"),
        ("print(len(str(np.array([1 / 3]))))", "6"),
    ]);
}

#[test]
fn a_formula_says_that_it_does_not_call_what_numpy_gave() {
    for (import, warns) in [
        ("numpy import var", true),
        ("numpy import *", true),
        ("sympy import *", false),
    ] {
        let (options, mut session) = (Options::default(), Session::new());
        session.compute(&format!("from {import}"), &options);
        let reply = session.compute("var([1, 2, 3, 4])", &options);
        assert_eq!(
            reply["warnings"].to_string().contains("from numpy"),
            warns,
            "{import}: {reply}"
        );
    }
}
