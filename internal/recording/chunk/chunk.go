// Package chunk compresses the outputs of up to 2^20 inputs in one mode. docs/recordings.md gives the format.
package chunk

import (
	"github.com/zeebo/xxh3"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

const (
	// MaxInputs is the most inputs in a chunk.
	MaxInputs = 1 << 20
	// PageInputs is how many outputs share a checksum: few enough to decode within the second-level cache.
	PageInputs = 1 << 16

	escape = 0x80 // in dense packing: the residual is the next in the second stream
)

// Predictor says how outputs are guessed, so that only the error of the guess is stored. Released ones never change.
type Predictor uint8

// The predictors.
const (
	Ramp     Predictor = iota // First, then Step more each time, with no error
	Previous                  // the output before
	Slope                     // the output before, plus its own step
	Oracle                    // the correctly rounded result
	Digest                    // no outputs, only their hash
)

// Chunk is some inputs and their outputs in each recorded mode.
type Chunk struct {
	Inputs ranges.Set
	Parts  []Part
}

// Part is a chunk's outputs in one mode.
type Part struct {
	Predictor   Predictor
	Sparse      bool
	First, Step uint32
	Digest      uint64
	Checksums   []uint32 // of each page's decoded outputs
	// Payload leaves out the first output, so that a mirrored chunk has the same one.
	Payload []byte
}

// Pages returns how many checksums a part of n outputs has.
func Pages(n int) int { return (n + PageInputs - 1) / PageInputs }

func checksum(page []uint32) uint32 { return uint32(xxh3.Hash(block.Bytes(page))) }

// oracle gives the outputs that the Oracle predictor guesses.
type oracle struct {
	suite *suites.Suite
	out   *block.Outputs
	args  []block.Args
}

// usable is true of the oracles that are verified on every input. A later release may decide more of a user's formula.
func usable(s *suites.Suite) bool {
	return s != nil && s.HasOracle() && s.Spec().IndexIsArgument() && !s.Spec().Own
}

func (o *oracle) fill(dst []uint32, inputs ranges.Set, mode ranges.Mode) {
	if o.out == nil {
		o.out, o.args = block.NewOutputs(), make([]block.Args, block.Size)
	}
	for b := range block.Cut(inputs) {
		sealed.Of(o.suite).Prepare(b, o.args)
		o.out.Reset(b.N)
		sealed.Of(o.suite).Truth(b, []ranges.Mode{mode}, o.out)
		dst = dst[copy(dst, o.out.Bits[mode]):]
	}
}

// Slice returns n inputs of set, after skipping some.
func Slice(set ranges.Set, skip, n uint64) (part ranges.Set) {
	for _, v := range set {
		if n == 0 {
			break
		}
		if skip >= v.Count() {
			skip -= v.Count()
			continue
		}
		take := min(n, v.Count()-skip)
		part = append(part, ranges.Interval{Lo: v.Lo + skip, Hi: v.Lo + skip + take})
		skip, n = 0, n-take
	}
	return part
}
