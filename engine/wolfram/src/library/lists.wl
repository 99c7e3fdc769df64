(* Wrappers that change only how a result looks. *)
MatrixForm[x_] := x
TableForm[x_] := x
TraditionalForm[x_] := x
StandardForm[x_] := x
InputForm[x_] := x
Column[x_List] := x
Grid[x_List] := x
Quiet[x_] := x
Evaluate[x_] := x
Identity[x_] := x

(* Parts. *)
First[x_] := x[[1]]
First[x_List, default_] := If[x === {}, default, x[[1]]]
Last[x_] := x[[-1]]
Last[x_List, default_] := If[x === {}, default, x[[-1]]]
Rest[x_] := x[[2 ;;]] /; Length[x] > 0
Most[x_] := x[[;; -2]] /; Length[x] > 0
Reverse[x_] := x[[Range[Length[x], 1, -1]]]
Take[x_, n_Integer] := If[n >= 0, x[[;; n]], x[[n ;;]]]
Take[x_, {n_Integer}] := x[[{n}]]
Take[x_, {m_Integer, n_Integer, step_Integer : 1}] := x[[m ;; n ;; step]]
Drop[x_, n_Integer] := If[n >= 0, x[[n + 1 ;;]], x[[;; n - 1]]]
Drop[x_, which_List] := x[[Complement[Range[Length[x]], Take[Range[Length[x]], which]]]]
Delete[x_List, n_Integer] := Drop[x, {n}]
Insert[x_List, new_, n_Integer] := With[{k = If[n > 0, n - 1, Length[x] + n + 1]}, Join[Take[x, k], {new}, Drop[x, k]]] /; 1 <= Abs[n] <= Length[x] + 1
Extract[x_, place : {__Integer}] := Part[x, Sequence @@ place]
Extract[x_, places : {___List}] := Extract[x, #] & /@ places
ReplacePart[x_List, (place : (_Integer | {__Integer})) -> new_] := Axiom$WithPart[x, place, new]
Append[x_List, new_] := Join[x, {new}]
Prepend[x_List, new_] := Join[{new}, x]
Catenate[x_List] := Join @@ x
RotateLeft[x_List, n_Integer : 1] := If[x === {}, x, x[[Mod[Range[Length[x]] + n, Length[x], 1]]]]
RotateRight[x_List, n_Integer : 1] := RotateLeft[x, -n]
PadRight[x_List, n_Integer, filler_ : 0] := Take[Join[x, ConstantArray[filler, n]], n] /; n >= 0 && ! ListQ[filler]
PadLeft[x_List, n_Integer, filler_ : 0] := Reverse[PadRight[Reverse[x], n, filler]]
Partition[x_List, n_Integer] := Partition[x, n, n]
Partition[x_List, n_Integer, step_Integer] := Table[x[[k ;; k + n - 1]], {k, 1, Length[x] - n + 1, step}] /; n > 0 && step > 0
Riffle[x_List, y_List] := Flatten[Transpose[{x, y}], 1] /; Length[x] == Length[y]
Riffle[x : {__}, y : Except[_List]] := Most[Flatten[{#, y} & /@ x, 1]]
Dimensions[x : {__List}] := Prepend[Axiom$CommonStart[Dimensions /@ x], Length[x]]
Dimensions[x_List] := {Length[x]}
Dimensions[_?NumberQ] := {}
Axiom$CommonStart[lists_] := First /@ TakeWhile[Transpose[Take[#, Min[Length /@ lists]] & /@ lists], Equal @@ # &]
VectorQ[x_] := ListQ[x] && ! MemberQ[x, _List]
MatrixQ[x_] := ListQ[x] && Length[Dimensions[x]] == 2 && AllTrue[x, VectorQ]

(* Making lists. *)
ConstantArray[value_, sizes : {__Integer}] := Fold[ConstantArray, value, Reverse[sizes]]
ConstantArray[value_, n_Integer] := Table[value, n]
Array[f_, n_Integer, start_Integer : 1] := f /@ Range[start, start + n - 1]
Array[f_, sizes : {__Integer}] := Outer[f, Sequence @@ Range[sizes]]
Subdivide[a_, b_, n_Integer] := a + (b - a) Range[0, n]/n
Tuples[lists : {___List}] := Axiom$Choices @@ lists
Tuples[x_List, n_Integer] := Tuples[ConstantArray[x, n]]
Subsets[x_List] := Subsets[x, Length[x]]
Subsets[x_List, most_Integer] := Subsets[x, {0, most}]
Subsets[x_List, {k_Integer}] := x[[#]] & /@ Axiom$Verb["subsets", Range[Length[x]], k]
Subsets[x_List, {least_Integer, most_Integer}] := Join @@ Table[Subsets[x, {k}], {k, least, most}]

(* Applying functions. *)
Map[f_, x_, {1}] := Map[f, x]
Map[f_, x_, {level_Integer}] := Map[Map[f, #, {level - 1}] &, x] /; level > 1
Apply[f_, x_, {1}] := MapApply[f, x]
MapApply[f_, x_] := Map[Apply[f, #] &, x]
MapIndexed[f_, x_List] := MapThread[f, {x, List /@ Range[Length[x]]}]
MapThread[f_, lists_List] := MapApply[f, Transpose[lists]]
MapAt[f_, x_List, n_Integer] := ReplacePart[x, n -> f[x[[n]]]]
Scan[f_, x_List] := Do[f[item], {item, x}]
Thread[f_[a_List, b_List]] := MapThread[f, {a, b}]
Thread[f_[a_List, b_]] := f[#, b] & /@ a
Thread[f_[a_, b_List]] := f[a, #] & /@ b
Outer[f_, x_?VectorQ] := f /@ x
Outer[f_, x_?VectorQ, rest__] := Table[With[{first = item}, Outer[f[first, ##] &, rest]], {item, x}]
Inner[f_, x_?VectorQ, y_?VectorQ, g_] := g @@ MapThread[f, {x, y}]
Fold[f_, x : {__}] := Fold[f, First[x], Rest[x]]
FoldList[f_, x_List] := If[x === {}, {}, FoldList[f, First[x], Rest[x]]]
Composition[f_, g_] := f[g[##]] &

(* Sums and differences. *)
Total[x_List] := Plus @@ x
Total[x_List, Infinity] := Total[Flatten[x]]
Total[x_List, levels_Integer] := Total[Flatten[x, levels - 1]] /; levels > 0
Total[x : {___List}, {2}] := Total /@ x
Accumulate[x_List] := FoldList[Plus, x]
Differences[x_List] := If[x === {}, {}, Rest[x] - Most[x]]
Differences[x_List, n_Integer] := Nest[Differences, x, n]
Ratios[x_List] := Rest[x]/Most[x]
MinMax[x_List] := {Min[x], Max[x]}

(* Searching. *)
Count[x_, pattern_] := Length[Select[x, MatchQ[#, pattern] &]]
MemberQ[x_, pattern_] := Length[Select[x, MatchQ[#, pattern] &, 1]] > 0
DeleteCases[x_, pattern_] := Select[x, ! MatchQ[#, pattern] &]
SelectFirst[x_List, test_] := First[Select[x, test, 1]]
FirstPosition[x_List, pattern_] := First[Position[x, pattern]]
Pick[x_?VectorQ, marks_?VectorQ, pattern_ : True] := First /@ Select[Transpose[{x, marks}], MatchQ[Last[#], pattern] &]
LengthWhile[x_List, test_] := First[Select[Range[Length[x]], ! TrueQ[test[x[[#]]]] &, 1], Length[x] + 1] - 1
TakeWhile[x_List, test_] := Take[x, LengthWhile[x, test]]
AllTrue[x_List, test_] := Fold[#1 && test[#2] &, True, x]
AnyTrue[x_List, test_] := Fold[#1 || test[#2] &, False, x]
NoneTrue[x_List, test_] := ! AnyTrue[x, test]

(* Order, groups and sets. *)
Sort[x_] := x[[Ordering[x]]]
Sort[x_, test_] := x[[Ordering[x, All, test]]]
SortBy[x_, f_] := x[[Ordering[{f[#], #} & /@ x]]]
ReverseSort[x_] := Reverse[Sort[x]]
Ordering[x_, n_Integer] := Take[Ordering[x], n]
OrderedQ[x_List] := Sort[x] === x
MaximalBy[x_List, f_] := With[{best = Last[Sort[f /@ x]]}, Select[x, f[#] === best &]]
MinimalBy[x_List, f_] := With[{best = First[Sort[f /@ x]]}, Select[x, f[#] === best &]]
TakeLargest[x_List, n_Integer] := Take[Sort[x, Greater], n]
TakeSmallest[x_List, n_Integer] := Take[Sort[x, Less], n]
Gather[x_List] := GatherBy[x, Identity]
Split[x_List] := SplitBy[x, Identity]
Tally[x_List] := {First[#], Length[#]} & /@ Gather[x]
DeleteDuplicates[x_List] := First /@ Gather[x]
DeleteDuplicatesBy[x_List, f_] := First /@ GatherBy[x, f]
DuplicateFreeQ[x_List] := Length[Gather[x]] == Length[x]
CountDistinct[x_List] := Length[Gather[x]]
Union[lists___List] := #[[Axiom$Ordering[#]]] &[DeleteDuplicates[Join[lists]]]
Intersection[lists__List] := Union[Cases[Tally[Join @@ (DeleteDuplicates /@ {lists})], {item_, Length[{lists}]} :> item]]
Complement[x_List, others___List] := Union[Drop[DeleteDuplicates[Join[others, x]], CountDistinct[Join[others]]]]
SubsetQ[x_List, part_List] := Complement[part, x] === {}
PalindromeQ[x_List] := x === Reverse[x]
PalindromeQ[n_Integer] := PalindromeQ[IntegerDigits[n]]
PalindromeQ[text_String] := PalindromeQ[Characters[text]]

(* Texts. *)
StringLength[text_String] := Length[Characters[text]]
StringReverse[text_String] := StringJoin[Reverse[Characters[text]]]
StringTake[text_String, which_] := StringJoin[Take[Characters[text], which]]
StringDrop[text_String, which_] := StringJoin[Drop[Characters[text], which]]
