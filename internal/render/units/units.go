// Package units puts absolute and relative errors in the tables of several commands.
package units

import "everyfloat.example/everyfloat/results"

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
		rows[i+1] = append(row, u.LargestAbs(), u.WorstInputAbs, u.LargestRel(), u.WorstInputRel)
	}
	return rows
}
