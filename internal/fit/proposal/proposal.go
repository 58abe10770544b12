// Package proposal is what the searches of a recovery share: the outputs that they read, and the steps that they offer.
package proposal

import (
	"slices"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/steptext"
	"everyfloat.example/everyfloat/ranges"
)

// Source gives the outputs to be matched. It serves one goroutine.
type Source struct {
	Inputs ranges.Set    // nothing else may be read
	Modes  []ranges.Mode // the first is nearest
	// Read sets out[i] to the result for the bit pattern first+i. A recording decodes 65,536 aligned inputs at a time,
	// in about a millisecond, so scattered reads are slow.
	Read func(mode ranges.Mode, first uint32, out []uint32) error
}

// Proposal is steps that may give a source's bits on some inputs. Where they do is settled by comparing outputs.
type Proposal struct {
	Method string // in a few words, for the report
	Steps  string
	model.Shared
	// Inputs are where the steps make sense. A proposal for positive inputs is also tried, mirrored, on their negatives.
	Inputs ranges.Set
	// Checked says that the search has compared it on all of Inputs in every mode. Where it is the source's method, it
	// is then wrong only at some of Suspects, and those may be listed as exceptions.
	Checked  bool
	Suspects []uint32
}

// Renamed returns a copy of a routine in whose steps some names are replaced.
func Renamed(r model.Routine, names map[string]string) model.Routine {
	r.Steps, r.Pieces = steptext.Renamed(r.Steps, names), slices.Clone(r.Pieces)
	for i, p := range r.Pieces {
		r.Pieces[i].Steps = steptext.Renamed(p.Steps, names)
	}
	return r
}
