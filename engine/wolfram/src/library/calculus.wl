(* Derivatives. *)
D[f_] := f
D[fs_List, step_] := D[#, step] & /@ fs
D[a_ == b_, step_] := D[a, step] == D[b, step]
D[f_, x_Symbol] := Axiom$Verb["diff", f, x]
D[f_, {x_Symbol, n_}] := Axiom$Verb["diff", f, x, n]
D[f_, {xs_List}] := D[f, #] & /@ xs
D[f_, {xs_List, n_Integer}] := Nest[D[#, {xs}] &, f, n]
D[f_, first_, rest__] := D[D[f, first], rest]
Grad[f_, xs_List] := D[f, {xs}]
Div[field_?VectorQ, xs_List] := Total[MapThread[D, {field, xs}]]
Curl[{p_, q_}, {x_, y_}] := D[q, x] - D[p, y]
Curl[field : {_, _, _}, xs : {_, _, _}] := Axiom$Verb["curl", field, xs]
Laplacian[f_, xs_List] := Total[D[f, {#, 2}] & /@ xs]
Grad[f : Except[_List], xs_List, chart_String] := Axiom$Verb["gradient", f, xs, chart]
Div[field_?VectorQ, xs_List, chart_String] := Axiom$Verb["divergence", field, xs, chart]
Curl[field_?VectorQ, xs_List, chart_String] := Axiom$Verb["curl", field, xs, chart]
Laplacian[f : Except[_List], xs_List, chart_String] := Axiom$Verb["laplacian", f, xs, chart]
FourierTrigSeries[f_, t_Symbol, n_Integer] := Axiom$Verb["fourier_series", f, t, n]
Wronskian[fs_List, x_Symbol] := Simplify[Det[NestList[D[#, x] &, fs, Length[fs] - 1]]]

(* Integrals. The first range is the outermost. *)
Integrate[f_, ranges__, Assumptions -> facts_] := Assuming[facts, Integrate[f, ranges]]
Integrate[fs_List, ranges__] := Integrate[#, ranges] & /@ fs
Integrate[f_, x_Symbol] := Axiom$Verb["integrate", f, x]
Integrate[f_, {x_Symbol, a_, b_}] := Axiom$Verb["integrate", f, x, a, b]
Integrate[f_, ranges : {_Symbol, _, _} ..] := Axiom$Verb["integrate", f, Sequence @@ Reverse[{ranges}]]
Integrate[f_, x_Symbol, rest__Symbol] := Integrate[Integrate[f, rest], x]
NIntegrate[f_, {x_Symbol, a_, b_}] := N[Axiom$Verb["nintegrate", f, x, a, b]]
NIntegrate[f_, ranges__List] := N[Integrate[f, ranges]]
NIntegrate[f_, ranges__List, WorkingPrecision -> digits_] := N[Integrate[f, ranges], digits]
ArcLength[curve_, {t_Symbol, a_, b_}] := Axiom$Verb["arclen", curve, t, a, b]

(* Limits and series. A direction of -1 is from above. *)
Limit[f_, rest__, Assumptions -> facts_] := Assuming[facts, Limit[f, rest]]
Limit[fs_List, rest__] := Limit[#, rest] & /@ fs
Limit[f_, x_Symbol -> a_] := Axiom$Verb["limit", f, x, a]
Limit[f_, x_Symbol -> a_, Direction -> -1 | "FromAbove"] := Axiom$Verb["limit", f, x, a, "dir" -> "+"]
Limit[f_, x_Symbol -> a_, Direction -> 1 | "FromBelow"] := Axiom$Verb["limit", f, x, a, "dir" -> "-"]
Series[f_, range_, Assumptions -> facts_] := Assuming[facts, Series[f, range]]
SeriesCoefficient[f_, {x_Symbol, a_, n_Integer}] := Coefficient[Series[f /. x -> t + a, {t, 0, Max[n, 0]}], t, n] /; a =!= Infinity
SeriesCoefficient[f_, {x_Symbol, 0, n_Symbol}] := Axiom$Verb["series_coefficient", f, x, n]
SeriesCoefficient[SeriesData[p_, {x_, a_, order_}], n_Integer] := Coefficient[p /. x -> t + a, t, n] /; n <= order
Residue[f_, {z_Symbol, a_}] := Axiom$Verb["residue", f, z, a]
GeneratingFunction[term_, n_Symbol, x_Symbol] := Sum[(term /. n -> k) x^k, {k, 0, Infinity}]
C[k_Integer] := Axiom$Constant[k]

(* Transforms. Wolfram's Fourier transform is unitary, and has a plus in its exponent. *)
LaplaceTransform[f_, t_Symbol, s_] := Axiom$Verb["laplace", f, t, s]
InverseLaplaceTransform[f_, s_Symbol, t_] := Axiom$Verb["ilaplace", f, s, t]
FourierTransform[f_, t_Symbol, w_Symbol] := (Axiom$Verb["fourier", f, t, w] /. w -> -w)/Sqrt[2 Pi]
ZTransform[f_, n_Symbol, z_Symbol] := Axiom$Verb["ztrans", f, n, z]
InverseZTransform[f_, z_Symbol, n_Symbol] := Axiom$Verb["invztrans", f, z, n]
