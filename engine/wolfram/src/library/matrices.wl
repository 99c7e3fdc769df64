(* Vectors and matrices. *)
Dot[a_] := a
Dot[a_?VectorQ, b_List] := Total[a b] /; Length[a] == Length[b]
Dot[a_?MatrixQ, b_List] := Dot[#, b] & /@ a
Dot[a_, b_, rest__] := Dot[Dot[a, b], rest]
Cross[a : {_, _, _}, b : {_, _, _}] := Axiom$Algebra["cross", a, b]
Norm[v_?VectorQ, p_ : 2] := If[p === Infinity, Max[Abs[v]], Total[Abs[v]^p]^(1/p)]
Norm[m_?MatrixQ, "Frobenius"] := Norm[Flatten[m]]
Norm[m_?MatrixQ, p : (1 | 2 | Infinity)] := Axiom$Verb["norm", m, p]
Norm[m_?MatrixQ] := Norm[m, 2]
Norm[z_?NumericQ] := Abs[z]
Normalize[v_?VectorQ] := If[Norm[v] === 0, v, v/Norm[v]]
EuclideanDistance[a_, b_] := Norm[a - b]
VectorAngle[a_?VectorQ, b_?VectorQ] := ArcCos[a.Conjugate[b]/(Norm[a] Norm[b])]
Projection[a_?VectorQ, b_?VectorQ] := (a.Conjugate[b])/(b.Conjugate[b]) b
Orthogonalize[vs_?MatrixQ] := Axiom$Verb["gramschmidt", vs] /; MatrixRank[vs] == Length[vs]
UnitVector[n_Integer, k_Integer] := IdentityMatrix[n][[k]] /; 1 <= k <= n
IdentityMatrix[n_Integer] := Axiom$Verb["idn", n]
DiagonalMatrix[v_?VectorQ] := v IdentityMatrix[Length[v]]
HilbertMatrix[n_Integer] := Table[1/(j + k - 1), {j, n}, {k, n}]
RotationMatrix[angle : Except[_List]] := {{Cos[angle], -Sin[angle]}, {Sin[angle], Cos[angle]}}
Diagonal[m_?MatrixQ] := Table[m[[k, k]], {k, Min[Dimensions[m]]}]
Tr[m_?MatrixQ] := Total[Diagonal[m]]
Tr[v_?VectorQ] := Total[v]
ConjugateTranspose[m_?MatrixQ] := Conjugate[Transpose[m]]
KroneckerProduct[a_?MatrixQ, b_?MatrixQ] := Flatten[Table[Flatten[Outer[Times, row, other]], {row, a}, {other, b}], 1]
SymmetricMatrixQ[m_] := MatrixQ[m] && m === Transpose[m]
Det[m_?MatrixQ] := Axiom$Algebra["det", m]
Det[m_?MatrixQ, Modulus -> p_Integer] := Mod[Det[m], p]
Inverse[m_?MatrixQ] := Axiom$Algebra["inv", m]
Inverse[m_?MatrixQ, Modulus -> p_Integer] := Mod[ModularInverse[Det[m], p] Adjugate[m], p]
Adjugate[m_?MatrixQ] := Axiom$Algebra["adjugate", m]
PseudoInverse[m_?MatrixQ] := Axiom$Verb["pinv", m]
MatrixRank[m_?MatrixQ] := Axiom$Algebra["rank", m]
MatrixRank[m_?MatrixQ, Modulus -> p_Integer] := Axiom$Verb["rank_mod", m, p]
RowReduce[m_?MatrixQ, Modulus -> p_Integer] := Axiom$Verb["rref_mod", m, p]
NullSpace[m_?MatrixQ, Modulus -> p_Integer] := Reverse[Axiom$Verb["ker_mod", m, p]]
LinearSolve[m_?MatrixQ, b_?VectorQ, Modulus -> p_Integer] := Axiom$Verb["linsolve_mod", m, b, p]
LyapunovSolve[a_?MatrixQ, c_?MatrixQ] := Axiom$Verb["solve_continuous_lyapunov", a, c]
DiscreteLyapunovSolve[a_?MatrixQ, c_?MatrixQ] := Axiom$Verb["dlyap", a, -c]
RiccatiSolve[{a_?MatrixQ, b_?MatrixQ}, {q_?MatrixQ, r_?MatrixQ}] := Axiom$Verb["care", a, b, q, r]
DiscreteRiccatiSolve[{a_?MatrixQ, b_?MatrixQ}, {q_?MatrixQ, r_?MatrixQ}] := Axiom$Verb["dare", a, b, q, r]
RowReduce[m_?MatrixQ] := Axiom$Algebra["rref", m]
MatrixPower[m_?MatrixQ, n_] := Axiom$Verb["matpow", m, n]
MatrixExp[m_?MatrixQ] := Axiom$Verb["expm", m]
LeastSquares[m_?MatrixQ, b_List] := PseudoInverse[m].b
CholeskyDecomposition[m_?MatrixQ] := ConjugateTranspose[Axiom$Verb["cholesky", m]]
SingularValueList[m_?MatrixQ] := Select[Axiom$Verb["singular_values", m], # != 0 &]
CharacteristicPolynomial[m_?MatrixQ, x_] := Expand[Det[m - x IdentityMatrix[Length[m]]]]

(* Of many solutions, it gives the one whose free unknowns are zero. *)
LinearSolve[m_?MatrixQ, b_?VectorQ] := With[{found = Axiom$Algebra["linsolve", m, b]},
    If[found === {}, Axiom$Undefined["the linear system has no solution"],
    found /. Thread[Complement[Axiom$Symbols[found], Axiom$Symbols[{m, b}]] -> 0]]]
LinearSolve[m_?MatrixQ, b_?MatrixQ] := Transpose[LinearSolve[m, #] & /@ Transpose[b]]

(* The last free column comes first, and rational vectors are scaled to integers. *)
(* For decimals Wolfram gives unit vectors, whose signs we cannot foretell. *)
NullSpace[m_?MatrixQ] := Axiom$Integral /@ Reverse[Axiom$Algebra["ker", m]] /; ! MemberQ[Flatten[m], _Real]
Axiom$Integral[v : {(_Integer | _Rational) ..}] := v LCM @@ Denominator[v]
Axiom$Integral[v_] := v

(* By falling modulus. Ties go to the smaller real part, and then to the larger imaginary one. *)
Eigenvalues[m_?MatrixQ] := With[{values = Axiom$Verb["eigenvals", m]},
    If[AllTrue[values, NumericQ], values[[Ordering[N[{-Abs[#], Re[#], -Im[#]} & /@ values]]]], values]]
Eigenvalues[{m_?MatrixQ, b_?MatrixQ}] := Eigenvalues[Inverse[b].m] /; Det[b] != 0
Eigenvectors[m_?MatrixQ] := Last[Eigensystem[m]]
Eigensystem[m_?MatrixQ] := With[{values = Eigenvalues[m]},
    {values, Join @@ (Axiom$Eigenspace[m, First[#], Length[#]] & /@ Split[values])}]
Axiom$Eigenspace[m_, value_, count_] := Take[Join[
    NullSpace[m - value IdentityMatrix[Length[m]]], ConstantArray[0, {count, Length[m]}]], count]
