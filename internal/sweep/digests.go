package sweep

import (
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/internal/recording"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/results"
)

// compareDigests tallies a task of which a side has only the digests. If keep is set, it gets the candidate's outputs.
func compareDigests(t engine.Task, sides *engine.Sides, keep *recording.Builder) ([][]results.Mode, error) {
	got, err := digestsOf(t, sides, sides.Candidate, keep)
	if err != nil {
		return nil, err
	}
	want, err := digestsOf(t, sides, sides.Reference, nil)
	if err != nil {
		return nil, err
	}
	var tallies []results.Mode
	for i, m := range t.Modes {
		tallies = append(tallies, judge.Digests(sides.Suite.Ranges(), t.Inputs, m, got[i], want[i]))
	}
	return [][]results.Mode{tallies}, nil
}

// digestsOf returns one side's digest of a task in each of its modes.
func digestsOf(t engine.Task, sides *engine.Sides, side *engine.Side, keep *recording.Builder) (digests []uint64, err error) {
	if stored, ok := side.Session.(session.Digester); ok && side.Digests != nil {
		for _, m := range t.Modes {
			digest, err := stored.Digest(t.Inputs, m)
			if err != nil {
				return nil, err
			}
			digests = append(digests, digest)
		}
		return digests, nil
	}
	c, err := recording.Build(&recording.Builder{DigestsOnly: true}, t, sides, side, keep)
	for _, hashed := range c.Parts {
		digests = append(digests, hashed.Digest)
	}
	return digests, err
}
