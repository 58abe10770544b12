package suites

import (
	"embed"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
)

// The command that verifies the oracle writes these files; docs/oracle.md describes it.
//
//go:embed hard/*.txt
var hardFiles embed.FS

// hardInputs returns the inputs of a function of one float32 that are hardest to round, if it has a file of them. The
// file of a function with a symmetry holds only the positive ones.
func hardInputs(name string, symmetry Symmetry) (inputs []uint64) {
	for _, args := range hardArgs(name) {
		inputs = withMirror(inputs, args[0], symmetry)
	}
	return inputs
}

// withMirror appends an input, and its negative if the function has a symmetry.
func withMirror(inputs []uint64, input uint64, symmetry Symmetry) []uint64 {
	if inputs = append(inputs, input); symmetry != Asymmetric {
		inputs = append(inputs, input|number.SignBit)
	}
	return inputs
}

// hardArgs reads a function's file, in which each line starts with arguments joined by commas.
func hardArgs(name string) (list []block.Args) {
	text, _ := hardFiles.ReadFile("hard/" + name + ".txt") // an exact function has none
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		var args block.Args
		input, _, _ := strings.Cut(line, " ")
		for i, word := range strings.Split(input, ",") {
			args[i], _ = strconv.ParseUint(word, 16, 64) // a test finds that they are hard
		}
		list = append(list, args)
	}
	return list
}
