package engine

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// digestsOf returns one side's digest of a task in each mode.
func (e *engine) digestsOf(side int, t Task) (digests [4]uint64, err error) {
	if stored, ok := e.sessions[side].(session.Digester); ok && e.Infos[side].Digests != nil {
		for _, m := range t.Modes {
			if digests[m], err = stored.Digest(t.Inputs, m); err != nil {
				break
			}
		}
		return digests, err
	}
	var hashers [4]xxh3.Hasher
	alike := e.nansAlike() && e.Plan.Suite.Result == suites.Float32
	err = e.eachBlock(side, t, func(b *block.Block, out *block.Outputs) error {
		if err := e.steady(side, b, t.Modes, out); err != nil {
			return err
		}
		if side == 0 {
			e.keepBlock(t.Modes, out)
		}
		for _, m := range t.Modes {
			if alike {
				kernel.MakeNaNsAlike(out.Bits[m])
			}
			if _, err := hashers[m].Write(block.Bytes(out.Bits[m])); err != nil {
				return err
			}
		}
		return nil
	})
	for _, m := range t.Modes {
		digests[m] = hashers[m].Sum64()
	}
	return digests, err
}

func (e *engine) hash(t Task) (Outcome, error) {
	digests, err := e.digestsOf(0, t)
	c := chunk.Chunk{Inputs: t.Inputs}
	for _, m := range t.Modes {
		c.Parts = append(c.Parts, chunk.Part{Predictor: chunk.Digest, Digest: digests[m]})
	}
	return Outcome{Chunk: c}, err
}

func (e *engine) compareDigests(t Task) (o Outcome, err error) {
	got, err := e.digestsOf(0, t)
	if err != nil {
		return o, err
	}
	want, err := e.digestsOf(1, t)
	if err != nil {
		return o, err
	}
	bounds := t.Inputs.Bounds()
	first := results.Index(bounds.Lo)
	o.Tallies = make([][]results.Mode, 1)
	for _, m := range t.Modes {
		tally := results.Mode{Mode: m}
		for _, class := range e.suite.Ranges() {
			counts := results.Counts{Inputs: class.Set.Intersect(t.Inputs).Count()}
			if got[m] != want[m] && class.Set.Contains(bounds.Lo) {
				counts.Mismatches, counts.Differences = 1, 1
			}
			if counts.Inputs > 0 {
				tally.Ranges = append(tally.Ranges, results.Range{Name: class.Name, Counts: counts})
				tally.Counts.Add(counts)
			}
		}
		if got[m] != want[m] {
			tally.Blocks = ranges.Set{bounds}
			tally.Kinds = []results.Finding{{
				Kind: results.OtherDigest, Count: 1,
				Cells: []results.Cell{{First: first, Last: results.Index(bounds.Hi - 1), Count: 1}},
				Examples: []results.Example{{
					Index: first, Input: bounds.String(), Rerun: bounds,
					Got: fmt.Sprintf("%016x", got[m]), Want: fmt.Sprintf("%016x", want[m]),
				}},
			}}
		}
		o.Tallies[0] = append(o.Tallies[0], tally)
	}
	return o, nil
}
