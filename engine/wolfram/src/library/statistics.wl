(* Data. A matrix is summarised by its columns. *)
Mean[x : {__}] := Total[x]/Length[x]
Median[x_?MatrixQ] := Median /@ Transpose[x]
Median[x_List] := Axiom$Verb["median", x]
Variance[x : {_, __}] := Total[Abs[# - Mean[x]]^2 & /@ x]/(Length[x] - 1)
StandardDeviation[x_] := Sqrt[Variance[x]]
GeometricMean[x : {__}] := (Times @@ x)^(1/Length[x])
HarmonicMean[x : {__}] := 1/Mean[1/x]
RootMeanSquare[x : {__}] := Sqrt[Mean[x^2]]
MeanDeviation[x_?VectorQ] := Mean[Abs[x - Mean[x]]]
CentralMoment[x_?VectorQ, k_] := Mean[(x - Mean[x])^k]
Skewness[x_?VectorQ] := CentralMoment[x, 3]/CentralMoment[x, 2]^(3/2)
Kurtosis[x_?VectorQ] := CentralMoment[x, 4]/CentralMoment[x, 2]^2
Covariance[x_?VectorQ, y_?VectorQ] := (x - Mean[x]).Conjugate[y - Mean[y]]/(Length[x] - 1)
Correlation[x_?VectorQ, y_?VectorQ] := Covariance[x, y]/(StandardDeviation[x] StandardDeviation[y])
Commonest[x_List] := First /@ MaximalBy[Tally[x], Last]
MovingAverage[x_List, n_Integer] := Mean /@ Partition[x, n, 1]

(* A quantile is one of the items. A quartile lies between two, by Hazen's rule. *)
Quantile[x_, qs_List] := Quantile[x, #] & /@ qs
Quantile[x_?VectorQ, q_?NumericQ] := Sort[x, Less][[Max[1, Ceiling[q Length[x]]]]] /; 0 <= q <= 1
Quartiles[x_?VectorQ] := With[{sorted = Sort[x, Less], places = Clip[Length[x] {1, 2, 3}/4 + 1/2, {1, Length[x]}]},
    sorted[[Floor[places]]] + FractionalPart[places] (sorted[[Ceiling[places]]] - sorted[[Floor[places]]])]
InterquartileRange[x_?VectorQ] := Quartiles[x].{-1, 0, 1}

(* Least squares. *)
Fit[heights_?VectorQ, basis_List, x_Symbol] := Fit[Transpose[{Range[Length[heights]], heights}], basis, x]
Fit[points : {{_, _} ..}, basis_List, x_Symbol] :=
    N[LeastSquares[(basis /. x -> First[#]) & /@ points, Last /@ points]].basis

(* Each distribution as a family of ours, with its parameters, its least and greatest values, and *)
(* whether it is discrete. Our geometric distribution counts trials, and Wolfram's counts failures. *)
Axiom$Distribution[NormalDistribution[mu_ : 0, sigma_ : 1]] := {"normal", {mu, sigma}, -Infinity, Infinity, False}
Axiom$Distribution[StudentTDistribution[df_]] := {"student_t", {df}, -Infinity, Infinity, False}
Axiom$Distribution[CauchyDistribution[a_, b_]] := {"cauchy", {a, b}, -Infinity, Infinity, False}
Axiom$Distribution[ExponentialDistribution[rate_]] := {"exponential", {rate}, 0, Infinity, False}
Axiom$Distribution[ChiSquareDistribution[df_]] := {"chi_square", {df}, 0, Infinity, False}
Axiom$Distribution[FRatioDistribution[m_, n_]] := {"f_distribution", {m, n}, 0, Infinity, False}
Axiom$Distribution[NoncentralStudentTDistribution[df_, delta_]] := {"noncentral_t", {df, delta}, -Infinity, Infinity, False}
Axiom$Distribution[NoncentralChiSquareDistribution[df_, nc_]] := {"noncentral_chi_square", {df, nc}, 0, Infinity, False}
Axiom$Distribution[NoncentralFRatioDistribution[m_, n_, nc_]] := {"noncentral_f", {m, n, nc}, 0, Infinity, False}
Axiom$Distribution[GammaDistribution[shape_, scale_]] := {"gamma_dist", {shape, scale}, 0, Infinity, False}
Axiom$Distribution[WeibullDistribution[shape_, scale_]] := {"weibull", {shape, scale}, 0, Infinity, False}
Axiom$Distribution[LogNormalDistribution[mu_, sigma_]] := {"lognormal", {mu, sigma}, 0, Infinity, False}
Axiom$Distribution[BetaDistribution[a_, b_]] := {"beta", {a, b}, 0, 1, False}
Axiom$Distribution[UniformDistribution[]] := {"uniform", {0, 1}, 0, 1, False}
Axiom$Distribution[UniformDistribution[{a_, b_}]] := {"uniform", {a, b}, a, b, False}
Axiom$Distribution[DiscreteUniformDistribution[{a_, b_}]] := {"discrete_uniform", {a, b}, a, b, True}
Axiom$Distribution[BernoulliDistribution[p_]] := {"binomial", {1, p}, 0, 1, True}
Axiom$Distribution[BinomialDistribution[n_, p_]] := {"binomial", {n, p}, 0, n, True}
Axiom$Distribution[PoissonDistribution[mu_]] := {"poisson", {mu}, 0, Infinity, True}
Axiom$Distribution[GeometricDistribution[p_]] := {"negative_binomial", {1, p}, 0, Infinity, True}
Axiom$Distribution[NegativeBinomialDistribution[r_, p_]] := {"negative_binomial", {r, p}, 0, Infinity, True}
Axiom$Distribution[HypergeometricDistribution[draws_, marked_, all_]] :=
    {"hypergeometric", {all, marked, draws}, 0, draws, True}
Axiom$About[verb_, d_, rest___] := Axiom$Statistic[verb, #[[1]], #[[2]], rest] &[Axiom$Distribution[d]]

PDF[d_] := PDF[d, #] &
PDF[d_, xs_List] := PDF[d, #] & /@ xs
PDF[d_, x_] := Axiom$About["pdf", d, x]
CDF[d_, xs_List] := CDF[d, #] & /@ xs
CDF[d_, x_] := Axiom$About["cdf", d, x]
SurvivalFunction[d_, x_] := Axiom$About["sf", d, x]
InverseCDF[d_, q_] := Quantile[d, q]
Quantile[d : Except[_List], q_] := Axiom$About["quantile", d, q]
Mean[d : Except[_List]] := Axiom$About["mean", d]
Median[d : Except[_List]] := Axiom$About["median", d]
Variance[d : Except[_List]] := Axiom$About["variance", d]

Expectation[f_, x_Symbol \[Distributed] d_] := With[{row = Axiom$Distribution[d]},
    If[row[[5]], Sum[(f /. x -> k) PDF[d, k], {k, row[[3]], row[[4]]}], Integrate[f PDF[d, x], {x, row[[3]], row[[4]]}]]]
Expectation[f_, variables : {__Distributed}] := Fold[Expectation, f, variables]
NExpectation[arguments__] := N[Expectation[arguments]]

Probability[x_ <= b_, x_ \[Distributed] d_] := CDF[d, b] /; FreeQ[b, x]
Probability[x_ < b_, x_ \[Distributed] d_] := CDF[d, b] - Probability[x == b, x \[Distributed] d] /; FreeQ[b, x]
Probability[x_ == b_, x_ \[Distributed] d_] := If[Last[Axiom$Distribution[d]], PDF[d, b], 0] /; FreeQ[b, x]
Probability[x_ > b_, x_ \[Distributed] d_] := SurvivalFunction[d, b] /; FreeQ[b, x]
Probability[x_ >= b_, x_ \[Distributed] d_] := 1 - Probability[x < b, x \[Distributed] d] /; FreeQ[b, x]
Probability[a_?NumericQ < x_ < b_?NumericQ, law : (x_ \[Distributed] _)] := Probability[x < b, law] - Probability[x <= a, law] /; a < b
Probability[a_?NumericQ <= x_ <= b_?NumericQ, law : (x_ \[Distributed] _)] := Probability[x <= b, law] - Probability[x < a, law] /; a <= b
Probability[Conditioned[event_, given_], laws_] := Simplify[Probability[event && given, laws]/Probability[given, laws]]
Probability[event_, laws_] := Expectation[Boole[event], laws]
NProbability[arguments__] := N[Probability[arguments]]
