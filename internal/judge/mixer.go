package judge

import (
	"math"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// unlikeValues send vector code down its other paths: zero, subnormal, tiny, ordinary, large, huge, infinite and NaN.
var unlikeValues = []float64{0, 1e-40, 1e-30, 0.3, -0.7, 3, -200, 1e20, -3e38, math.Inf(1), math.Inf(-1), math.NaN()}

// Neighbours returns the calls beside which a function's inputs are run. Each has one value for all its arguments.
func Neighbours(suite *suites.Suite) (list []block.Args) {
	for _, x := range unlikeValues {
		var args block.Args
		for k, t := range suite.Spec().Args {
			if args[k] = uint64(math.Float32bits(float32(x))); math.IsNaN(x) {
				args[k] = number.QuietNaN
			}
			if t == suites.Float64 {
				args[k] = math.Float64bits(x)
			}
		}
		list = append(list, args)
	}
	return list
}

// A Vector is one input in one lane, with a neighbour in all the others.
type Vector struct {
	Lanes, Lane int
	Neighbour   block.Args
}

// Hex returns the arguments of each lane, parted by spaces.
func (v Vector) Hex(suite *suites.Suite, input block.Args) string {
	neighbour, _ := suite.Arguments(v.Neighbour)
	lanes := slices.Repeat([]string{neighbour}, v.Lanes)
	lanes[v.Lane], _ = suite.Arguments(input)
	return strings.Join(lanes, " ")
}

// Mixer runs inputs in every lane, beside each neighbour. No vector holds two of them, so what an input meets does not
// depend on which others are run, and its mismatch can be had again alone.
type Mixer struct {
	fill       Fill
	lanes      int
	neighbours []block.Args
	args       []block.Args
	out        *block.Outputs
}

// NewMixer returns a mixer for a source with vectors of so many lanes, which may be up to 64.
func NewMixer(fill Fill, lanes int, neighbours []block.Args) *Mixer {
	return &Mixer{fill, lanes, neighbours, make([]block.Args, block.Size), block.NewOutputs()}
}

// Run shows see every answer for the inputs at some places of a prepared block.
func (m *Mixer) Run(b *block.Block, places []int, mode ranges.Mode, see func(i int, answer uint32, in Vector)) error {
	each, modes := m.lanes*m.lanes, []ranges.Mode{mode}
	for _, neighbour := range m.neighbours {
		for at := range min(block.Size, each*len(places)) {
			m.args[at] = neighbour
		}
		for some := range slices.Chunk(places, block.Size/each) {
			for n, i := range some {
				for lane := range m.lanes {
					m.args[n*each+lane*(m.lanes+1)] = b.ArgsAt(i)
				}
			}
			mixed := block.Block{First: b.First, N: each * len(some), Args: m.args[:each*len(some)], Mixed: true}
			if err := m.fill(&mixed, modes, m.out); err != nil {
				return err
			}
			for n, i := range some {
				for lane := range m.lanes {
					see(i, m.out.Bits[mode][n*each+lane*(m.lanes+1)], Vector{m.lanes, lane, neighbour})
				}
			}
		}
	}
	return nil
}
