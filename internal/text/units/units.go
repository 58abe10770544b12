// Package units formats the largest errors of a result in each unit, for the tables and messages of several commands.
package units

import (
	"fmt"

	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/results"
)

// LargestAbs formats the largest absolute error.
func LargestAbs(u results.OtherUnits) string {
	return words.Largest(u.MaxErrorAbs.Size, u.WorstInputAbs, 0)
}

// LargestRel formats the largest relative error, with + if there are wrong results that have none.
func LargestRel(u results.OtherUnits) string {
	return words.Largest(u.MaxErrorRel.Size, u.WorstInputRel, u.WrongAtZero)
}

// LargestOf formats the largest error in some of a result's modes, with + if there are others that are not finite. The
// largest absolute and relative errors follow, if they were measured.
func LargestOf(r *results.Result, modes ...results.Mode) string {
	var all results.Counts
	for _, m := range modes {
		all.Add(m.Counts)
	}
	text := r.LargestError(all)
	if all.NonFinite > 0 {
		text += "+"
	}
	if all.WorstInputAbs != "" {
		text += fmt.Sprintf(" (abs %s, rel %s)", LargestAbs(all.OtherUnits), LargestRel(all.OtherUnits))
	}
	return text
}

// AddColumns extends a heading and its rows by the largest errors of each row and their inputs, if any was measured.
func AddColumns(rows [][]string, of func(row int) results.OtherUnits) [][]string {
	measured := false
	for i := range rows[1:] {
		measured = measured || of(i).WorstInputAbs != ""
	}
	if !measured {
		return rows
	}
	rows[0] = append(rows[0], "absolute", "at input", "relative", "at input")
	for i, row := range rows[1:] {
		u := of(i)
		rows[i+1] = append(row, LargestAbs(u), u.WorstInputAbs, LargestRel(u), u.WorstInputRel)
	}
	return rows
}
