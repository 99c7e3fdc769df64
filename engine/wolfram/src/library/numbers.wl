(* Arithmetic and elementary functions. *)
Subtract[a_, b_] := a - b
Divide[a_, b_] := a/b
Minus[a_] := -a
Sqrt[x_] := x^(1/2)
Exp[x_] := E^x
CubeRoot[x_] := Surd[x, 3]
Log[b_, x_] := Axiom$Algebra["log", x, b]
Log2[x_] := Log[2, x]
Log10[x_] := Log[10, x]
ArcTan[x_, y_] := Axiom$Verb["atan2", y, x]
Sinc[0] := 1
Sinc[x_] := Sin[x]/x
Complex[a_, b_] := a + b I
Rational[a_Integer, b_Integer] := a/b
ReIm[z_] := {Re[z], Im[z]}
AbsArg[z_] := {Abs[z], Arg[z]}
Round[x_] := Axiom$Verb["round_to", x, 1, "even"]
Round[x_, step_] := Round[x/step] step
Floor[x_, step_] := Floor[x/step] step
Ceiling[x_, step_] := Ceiling[x/step] step
IntegerPart[x_] := Axiom$Verb["trunc", x]
FractionalPart[x_] := x - IntegerPart[x]
Mod[m_, n_, offset_] := Mod[m - offset, n] + offset
Quotient[m_, n_] := Floor[m/n]
QuotientRemainder[m_, n_] := {Quotient[m, n], Mod[m, n]}
Clip[x_] := Clip[x, {-1, 1}]
Clip[xs_List, bounds_] := Clip[#, bounds] & /@ xs
Clip[x_, {low_, high_}] := Min[Max[x, low], high]
Chop[xs_List] := Chop /@ xs
Chop[x_Real] := If[Abs[x] < 10^-10, 0, x]
Chop[x_Complex] := Chop[Re[x]] + I Chop[Im[x]]
Chop[x_?NumericQ] := x
Rationalize[x_Real] := With[{r = Axiom$Verb["to_exact", x]}, If[MatchQ[r, _Integer | _Rational] && Abs[r - x] Denominator[r]^2 < 10^-4, r, x]]
Rationalize[x : (_Integer | _Rational)] := x
UnitStep[x_?NumericQ] := Boole[x >= 0]
UnitStep[x_] := Piecewise[{{1, x >= 0}}]
KroneckerDelta[n_] := Boole[n == 0]
KroneckerDelta[m_, n_] := Boole[m == n]

(* Tests. *)
Boole[test_] := Piecewise[{{1, test}}]
TrueQ[x_] := x === True
UnsameQ[a_, b_] := ! SameQ[a, b]
Xor[a_, b_] := (a || b) && ! (a && b)
Implies[a_, b_] := ! a || b
IntegerQ[x_] := MatchQ[x, _Integer]
ListQ[x_] := MatchQ[x, _List]
StringQ[x_] := MatchQ[x, _String]
EvenQ[n_] := IntegerQ[n] && Mod[n, 2] == 0
OddQ[n_] := IntegerQ[n] && Mod[n, 2] == 1
Positive[x_] := x > 0
Negative[x_] := x < 0
NonNegative[x_] := x >= 0
NonPositive[x_] := x <= 0
Element[x : (_Integer | _Rational), Integers] := IntegerQ[x]
Element[x_Integer, Primes] := x > 0 && PrimeQ[x]
Element[_Integer | _Rational, Rationals | Reals | Complexes] := True
Element[x_?NumericQ, Reals] := Im[x] == 0

(* Number theory. *)
Divisible[m_?NumericQ, n_?NumericQ] := IntegerQ[m/n]
GCD[] := 0
GCD[ns : (_Integer | _Rational) ..] := Axiom$Verb["gcd", ns, 0]
LCM[ns : (_Integer | _Rational) ..] := Abs[Fold[Axiom$Verb["lcm", #1, #2] &, {ns}]]
CoprimeQ[ns__Integer] := AllTrue[Subsets[{ns}, {2}], GCD @@ # == 1 &]
ExtendedGCD[a_Integer, b_Integer] := {#[[3]], #[[{1, 2}]]} &[Axiom$Verb["iegcd", a, b]]
Binomial[n_Integer, k_Integer] := If[k > n, 0, (-1)^(n - k) Binomial[-k - 1, n - k]]
PrimeQ[z_Complex] := IntegerQ[Re[z]] && IntegerQ[Im[z]] && If[Re[z] == 0, PrimeQ[Im[z]] && Mod[Abs[Im[z]], 4] == 3, PrimeQ[Re[z]^2 + Im[z]^2]]
PrimeQ[n_] := IntegerQ[n] && Axiom$Verb["isprime", Abs[n]]
CompositeQ[z_Complex] := IntegerQ[Re[z]] && IntegerQ[Im[z]] && Abs[z] > 1 && ! PrimeQ[z]
CompositeQ[n_] := IntegerQ[n] && Abs[n] > 1 && ! PrimeQ[n]
Prime[n_Integer] := Axiom$Verb["ithprime", n]
PrimePi[x_?NumericQ] := If[x < 2, 0, Axiom$Verb["nprimes", Floor[x]]]
NextPrime[x_?NumericQ] := Axiom$Verb["nextprime", Floor[x]] /; x >= 0
NextPrime[x_?NumericQ, -1] := Axiom$Verb["prevprime", Ceiling[x]] /; x > 2
NextPrime[x_?NumericQ, k_Integer] := Nest[NextPrime, x, k] /; k > 0
FactorInteger[n : (-1 | 0 | 1)] := {{n, 1}}
FactorInteger[n_Integer] := If[n < 0, Prepend[FactorInteger[-n], {-1, 1}], Axiom$Verb["factorint", n]]
Divisors[n_Integer] := Axiom$Verb["divisors", Abs[n]]
DivisorSigma[k_Integer, n_Integer] := If[k < 0, Total[Divisors[n]^k], Axiom$Verb["divisor_sigma", Abs[n], k]]
DivisorSum[n_Integer, f_] := Total[f /@ Divisors[n]]
EulerPhi[n_Integer] := If[n == 0, 0, Axiom$Verb["totient", Abs[n]]]
CarmichaelLambda[n_Integer] := Axiom$Verb["carmichael", n]
MoebiusMu[n_Integer] := Axiom$Verb["mobius", Abs[n]]
PrimeOmega[n_Integer] := Total[Last /@ Axiom$Verb["factorint", Abs[n]]]
PrimeNu[n_Integer] := Length[Axiom$Verb["factorint", Abs[n]]]
SquareFreeQ[n_Integer] := n != 0 && MoebiusMu[n] != 0
PerfectNumberQ[n_Integer] := n > 0 && DivisorSigma[1, n] == 2 n
IntegerExponent[n_Integer, b_Integer : 10] := Min[Floor[Axiom$Verb["valuation", n, #1]/#2] & @@@ FactorInteger[b]] /; b > 1
PowerMod[a_Integer, b_Integer, m_Integer] := Mod[Axiom$Verb["powmod", If[b < 0, ModularInverse[a, m], a], Abs[b], Abs[m]], m]
ModularInverse[a_Integer, m_Integer] := Mod[Axiom$Verb["modinv", a, Abs[m]], m]
ChineseRemainder[rs_List, ms_List] := Axiom$Verb["crt", rs, ms]
MultiplicativeOrder[a_Integer, m_Integer] := Axiom$Verb["multiplicative_order", a, m]
PrimitiveRoot[p_?PrimeQ] := Axiom$Verb["primitive_root", p]
JacobiSymbol[a_Integer, n_Integer] := Axiom$Verb["jacobi_symbol", a, n]
BitAnd[ns__Integer] := Fold[Axiom$Verb["bitand", #1, #2] &, {ns}]
BitOr[ns__Integer] := Fold[Axiom$Verb["bitor", #1, #2] &, {ns}]
BitXor[ns__Integer] := Fold[Axiom$Verb["bitxor", #1, #2] &, {ns}]
BitShiftLeft[n_Integer, k_Integer : 1] := Floor[n 2^k]
BitShiftRight[n_Integer, k_Integer : 1] := Floor[n/2^k]

(* Digits and continued fractions. *)
IntegerDigits[n_Integer, b_Integer : 10] := Axiom$Verb["digits", Abs[n], b]
IntegerDigits[n_Integer, b_Integer, length_Integer] := PadLeft[IntegerDigits[n, b], length]
IntegerLength[n_Integer, b_Integer : 10] := If[n == 0, 0, Length[IntegerDigits[n, b]]]
IntegerReverse[n_Integer, b_Integer : 10] := FromDigits[Reverse[IntegerDigits[n, b]], b]
IntegerString[n_Integer, b_Integer : 10] :=
    StringJoin[Characters["0123456789abcdefghijklmnopqrstuvwxyz"][[IntegerDigits[n, b] + 1]]]
FromDigits[digits_List, b_ : 10] := Fold[#1 b + #2 &, 0, digits] /; VectorQ[digits]
DigitCount[n_Integer, b_Integer, digit_Integer] := Count[IntegerDigits[n, b], digit]
DigitCount[n_Integer, b_Integer : 10] := DigitCount[n, b, #] & /@ Mod[Range[b], b]
DigitSum[n_Integer, b_Integer : 10] := Total[IntegerDigits[n, b]]
ContinuedFraction[x : (_Integer | _Rational)] := Axiom$Verb["dfc", x] /; x >= 0
ContinuedFraction[x_?NumericQ, n_Integer] := Axiom$Verb["dfc", x, n] /; x >= 0
FromContinuedFraction[terms : {__Integer}] := Axiom$Verb["dfc2f", terms]
Convergents[terms : {__Integer}] := Axiom$Verb["convergents", terms]
Convergents[x_?NumericQ, n_Integer] := Convergents[ContinuedFraction[x, n]]

(* Counting, sequences and special functions. *)
Factorial2[n_] := Axiom$Verb["double_factorial", n]
Subfactorial[n_] := Axiom$Verb["derangements", n]
Multinomial[ns__] := Plus[ns]!/Times @@ ({ns}!)
Pochhammer[a_, n_Integer] := Product[a + k, {k, 0, n - 1}] /; n >= 0
FactorialPower[a_, n_Integer] := Product[a - k, {k, 0, n - 1}] /; n >= 0
Fibonacci[n_] := Axiom$Verb["fibonacci", n]
LucasL[n_] := Axiom$Verb["lucas", n]
CatalanNumber[n_] := Axiom$Verb["catalan", n]
BellB[n_] := Axiom$Verb["bell", n]
BernoulliB[1] := -1/2
BernoulliB[n_Integer] := Axiom$Verb["bernoulli", n]
HarmonicNumber[n_, r_ : 1] := Axiom$Verb["harmonic", n, r]
PartitionsP[n_Integer] := If[n < 0, 0, Axiom$Verb["partitions", n]]
StirlingS1[n_Integer, k_Integer] := (-1)^(n - k) Axiom$Verb["stirling_first", n, k]
StirlingS2[n_Integer, k_Integer] := Axiom$Verb["stirling", n, k]
IntegerPartitions[n_Integer] := IntegerPartitions[n, n]
IntegerPartitions[n_Integer, most_Integer] := Axiom$Partitions[n, most, Range[n, 1, -1]]
IntegerPartitions[n_Integer, {k_Integer}] := Select[IntegerPartitions[n, k], Length[#] == k &]
IntegerPartitions[n_Integer, All, parts : {__Integer?Positive}] := Axiom$Partitions[n, n, Reverse[parts]]
Axiom$Partitions[0, _, _] := {{}}
Axiom$Partitions[n_, most_, parts_] := Join @@ Table[
    If[parts[[k]] > n || most Max[parts[[k ;;]]] < n, {},
    Prepend[#, parts[[k]]] & /@ Axiom$Partitions[n - parts[[k]], most - 1, parts[[k ;;]]]], {k, Length[parts]}]
Beta[a_, b_] := Axiom$Verb["beta", a, b]
LogGamma[x_?NumericQ] := Log[Gamma[x]] /; x > 0
PolyGamma[n_, z_] := Axiom$Verb["polygamma", n, z]
Erf[a_, b_] := Erf[b] - Erf[a]
LambertW[z_] := ProductLog[z]
LegendreP[n_Integer, z_] := Expand[Axiom$Verb["legendre", n, x] /. x -> z]
LegendreP[n_, z_] := Axiom$Verb["legendre", n, 0, z]
LegendreP[n_, m_, z_] := Axiom$Verb["legendre", n, m, z]
SphericalHarmonicY[l_Integer, m_Integer, theta_, phi_] := Axiom$Verb["spherical_harmonic", l, m, theta, phi]
Hypergeometric0F1[b_, z_] := HypergeometricPFQ[{}, {b}, z]
Hypergeometric1F1[a_, b_, z_] := HypergeometricPFQ[{a}, {b}, z]
Hypergeometric2F1[a_, b_, c_, z_] := HypergeometricPFQ[{a, b}, {c}, z]
HypergeometricPFQ[a_List, b_List, z_] := Axiom$Verb["hypergeom", a, b, z]
MinimalPolynomial[a_, x_] := Axiom$Verb["minpoly", a, x]
HermiteH[n_Integer, z_] := Expand[Axiom$Verb["hermite", n, x] /. x -> z]
LaguerreL[n_Integer, z_] := Expand[Axiom$Verb["laguerre", n, x] /. x -> z]
LaguerreL[n_, a_, z_] := Axiom$Verb["laguerre", n, a, z]
ChebyshevT[n_Integer, z_] := Expand[Axiom$Verb["tchebyshev1", n, x] /. x -> z]
ChebyshevU[n_Integer, z_] := Expand[Axiom$Verb["tchebyshev2", n, x] /. x -> z]
