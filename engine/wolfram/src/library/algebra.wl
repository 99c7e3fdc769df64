(* Rewriting. *)
Simplify[x_, Assumptions -> facts_] := Simplify[x, facts]
Simplify[x_, facts : Except[_Rule]] := Assuming[facts, Simplify[x]]
Simplify[xs : (_List | _And | _Or)] := Simplify /@ xs
Simplify[name_ -> x_] := name -> Simplify[x]
Simplify[a_ == b_] := With[{gap = Simplify[a - b]}, If[NumericQ[gap], gap == 0, Simplify[a] == Simplify[b]]] /; ! ListQ[a]
Simplify[x_] := Axiom$Algebra["simplify", x]
FullSimplify[arguments__] := Simplify[arguments]
Refine[x_, facts_] := Assuming[facts, Refine[x]]
Refine[x_] := Axiom$Algebra["piecewise", True, x, 0]
Expand[a_ == b_] := Expand[a] == Expand[b]
Expand[x_] := Axiom$Algebra["expand", x]
Expand[x_, Modulus -> m_] := PolynomialMod[x, m]
Factor[n_?NumberQ] := n
Factor[x_] := Axiom$Algebra["factor", x]
Factor[x_, Modulus -> p_] := Axiom$Algebra["factor", x, "modulus" -> p]
Together[x_] := Axiom$Algebra["ratnormal", x]
Cancel[x_] := Fold[Plus, Together /@ Axiom$Terms[x]]
Apart[x_, variable_Symbol] := Axiom$Verb["partfrac", x, variable]
Apart[x_] := Axiom$Verb["partfrac", x]
Collect[x_, variable_Symbol] := Axiom$Algebra["collect", x, variable]
TrigExpand[x_] := Expand[Axiom$Algebra["texpand", x]]
TrigReduce[x_] := Axiom$Algebra["tlin", x]
TrigToExp[x_] := Axiom$Algebra["trig2exp", x]
ExpToTrig[x_] := Axiom$Algebra["exp2trig", x]
ComplexExpand[xs_List] := ComplexExpand /@ xs
ComplexExpand[x_] := Axiom$Verb["evalc", x]
PowerExpand[x_] := Assuming[Axiom$Symbols[x] \[Element] PositiveReals, Axiom$Verb["lnexpand", x]]
Normal[SeriesData[polynomial_, _]] := polynomial
Normal[xs_List] := Normal /@ xs
Normal[x_] := x
ToRules[name_ == x_] := {name -> x}
Values[xs_List] := Values /@ xs
Values[_ -> x_] := x
Keys[xs_List] := Keys /@ xs
Keys[name_ -> _] := name

(* A sum is not put over one denominator first. *)
Numerator[x_Plus] := x
Numerator[x_] := Axiom$Factors[x, 1]
Denominator[x_Plus] := 1
Denominator[x_] := Axiom$Factors[x, -1]

(* Polynomials. *)
Coefficient[xs_List, rest__] := Coefficient[#, rest] & /@ xs
Coefficient[series_SeriesData, rest__] := Coefficient[Normal[series], rest]
Coefficient[p_, x_Symbol, n_ : 1] := Axiom$Algebra["coeff", p, x, n]
Coefficient[p_, monomial : (_Power | _Times)] :=
    Fold[Coefficient[#1, #2, Exponent[monomial, #2]] &, p, Variables[monomial]] /;
    monomial === Times @@ (#^Exponent[monomial, #] & /@ Variables[monomial])
CoefficientList[series_SeriesData, x_] := CoefficientList[Normal[series], x]
CoefficientList[p_, x_Symbol] := If[Expand[p] === 0, {}, Reverse[Axiom$Algebra["symb2poly", p, x]]]
Exponent[p_, x_Symbol] := If[Expand[p] === 0, -Infinity, Axiom$Algebra["degree", p, x]]
PolynomialQuotient[p_, q_, x_Symbol] := Axiom$Algebra["quo", p, q, x]
PolynomialRemainder[p_, q_, x_Symbol] := Axiom$Algebra["rem", p, q, x]
PolynomialQuotientRemainder[p_, q_, x_Symbol] := Axiom$Algebra["quorem", p, q, x]
PolynomialGCD[ps : Except[_Rule] ..] := Axiom$Algebra["gcd", ps]
PolynomialLCM[ps : Except[_Rule] ..] := Axiom$Algebra["lcm", ps]
PolynomialMod[n_Integer, m_Integer] := Mod[n, m]
PolynomialMod[p_, m_Integer] := With[{x = First[Variables[p]]},
    Total[MapIndexed[PolynomialMod[#1, m] x^(First[#2] - 1) &, CoefficientList[p, x]]]]
Resultant[p_, q_, x_Symbol] := Axiom$Algebra["resultant", p, q, x]
Discriminant[p_, x_Symbol] := Axiom$Algebra["discriminant", p, x]
GroebnerBasis[ps_List, xs_List] := Reverse[Expand[# Denominator[Together[#]]] & /@ Axiom$Verb["gbasis", ps, xs]]
InterpolatingPolynomial[points : {{_, _} ..}, x_] := Axiom$Verb["interp", First /@ points, Last /@ points, t] /. t -> x
InterpolatingPolynomial[heights_?VectorQ, x_] := InterpolatingPolynomial[Transpose[{Range[Length[heights]], heights}], x]
FindSequenceFunction[terms_List, n_Symbol] := #1 /. Thread[Axiom$Symbols[#1] -> n] &[Axiom$Verb["sequence", terms]]

(* Equations and optima. *)
NSolve[arguments__] := N[Solve[arguments]]
NSolveValues[arguments__] := N[SolveValues[arguments]]
Roots[equation_, x_Symbol] := Reduce[equation, x]
SolveAlways[a_ == b_, x_Symbol] := Solve[Thread[CoefficientList[a - b, x] == 0], Complement[Variables[a - b], {x}]]
Resolve[ForAll[xs_, c_], Reals] := Axiom$Real["forall", xs, Axiom$Everywhere[Resolve[c, Reals]]]
Resolve[ForAll[xs_, given_, c_], Reals] := Resolve[ForAll[xs, Implies[given, c]], Reals]
Resolve[Exists[xs_, c_], Reals] := Axiom$Real["exists", xs, Resolve[c, Reals]]
Resolve[Exists[xs_, given_, c_], Reals] := Resolve[Exists[xs, given && c], Reals]
Resolve[And[cs__], Reals] := And @@ (Resolve[#, Reals] & /@ {cs})
Resolve[Or[cs__], Reals] := Or @@ (Resolve[#, Reals] & /@ {cs})
Resolve[c_, Reals] := c
(* With no domain, only what stands in an inequality is real. *)
Resolve[ForAll[xs_, cs__]] /; Axiom$OnlyInequalities[And[cs]] := Resolve[ForAll[xs, cs], Reals]
Resolve[Exists[xs_, cs__]] /; Axiom$OnlyInequalities[And[cs]] := Resolve[Exists[xs, cs], Reals]
MinValue[arguments__] := First[Minimize[arguments]]
MaxValue[arguments__] := First[Maximize[arguments]]
ArgMin[f_, xs_, rest___] := xs /. Last[Minimize[f, xs, rest]]
ArgMax[f_, xs_, rest___] := xs /. Last[Maximize[f, xs, rest]]
