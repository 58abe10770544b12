package suites

import (
	"embed"
	"strconv"
	"strings"
)

// The command that verifies the oracle writes these files; docs/oracle.md describes it.
//
//go:embed hard/*.txt
var hardFiles embed.FS

// hardInputs returns the inputs of a function of one float32 that are hardest to round, if it has a file of them. The
// file of a function with a symmetry holds only the positive ones.
func hardInputs(name string, symmetry Symmetry) (inputs []uint64) {
	text, _ := hardFiles.ReadFile("hard/" + name + ".txt") // an exact function has none
	for line := range strings.Lines(string(text)) {
		word, _, _ := strings.Cut(line, " ")
		input, err := strconv.ParseUint(word, 16, 32)
		if err != nil {
			continue // a comment
		}
		if inputs = append(inputs, input); symmetry != Asymmetric {
			inputs = append(inputs, input|signBit)
		}
	}
	return inputs
}
