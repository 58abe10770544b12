package judge

import (
	"math"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// unlikeValues send vector code down its other paths: zero, subnormal, tiny, ordinary, large, huge, infinite and NaN.
var unlikeValues = []float64{0, 1e-40, 1e-30, 0.3, -0.7, 3, -200, 1e20, -3e38, math.Inf(1), math.Inf(-1), math.NaN()}

// Neighbours returns the calls beside which a function's inputs are run. With arguments that are held fixed, they have
// those too. Otherwise each value is taken for all the arguments, and then for each alone beside ordinary ones.
func Neighbours(suite *suites.Suite) (list []block.Args) {
	spec := suite.Spec()
	bitsOf := func(x float64) uint64 {
		if f := number.Of(spec.Args[0]); f.IsFloat() {
			return f.Round(x)
		}
		return number.Float32.Round(x)
	}
	for _, x := range unlikeValues {
		if spec.Mapping == block.Fixed {
			list = append(list, suite.Args(bitsOf(x)))
			continue
		}
		var all, ordinary block.Args
		for k := range spec.Args {
			all[k], ordinary[k] = bitsOf(x), bitsOf(2.5)
		}
		if len(spec.Args) > 1 && spec.Args[1] != spec.Args[0] {
			list = append(list, block.Args{all[0], 3})
			continue
		}
		list = append(list, all)
		for k := 0; k < len(spec.Args) && len(spec.Args) > 1; k++ {
			one := ordinary
			one[k] = all[k]
			list = append(list, one)
		}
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
	mixed      block.Block
}

// NewMixer returns a mixer for a source with vectors of so many lanes, which may be up to 64.
func NewMixer(fill Fill, lanes int, neighbours []block.Args) *Mixer {
	return &Mixer{fill: fill, lanes: lanes, neighbours: neighbours, args: make([]block.Args, block.Size), out: block.NewOutputs()}
}

// inOneCall returns how many inputs are run beside a neighbour at once.
func (m *Mixer) inOneCall() int { return block.Size / (m.lanes * m.lanes) }

// Run shows see the answers for the inputs at some places of a prepared block. It leaves out those that equal known, if
// that is not nil.
func (m *Mixer) Run(b *block.Block, places []int, mode ranges.Mode, known []uint32, see func(i int, answer uint32, in Vector)) error {
	lanes, each, modes := m.lanes, m.lanes*m.lanes, []ranges.Mode{mode}
	// The last lane comes first, so that a slice starts with the neighbour: some code chooses its path by that element.
	place := func(n, lane int) int { return n*each + (lanes-1-lane)*lanes + lane }
	for _, neighbour := range m.neighbours {
		args := m.args[:min(block.Size, each*len(places))]
		kernel.Fill(args, neighbour)
		for some := range slices.Chunk(places, m.inOneCall()) {
			for n, i := range some {
				input := b.ArgsAt(i)
				for lane := range lanes {
					args[place(n, lane)] = input
				}
			}
			m.mixed = block.Block{First: b.First, N: each * len(some), Args: args[:each*len(some)], Mixed: true}
			if err := m.fill(&m.mixed, modes, m.out); err != nil {
				return err
			}
			whole, short := m.out.Bits[mode], m.out.Moved[mode]
			for n, i := range some {
				for lane := range lanes {
					at := place(n, lane)
					if known == nil || whole[at] != known[i] {
						see(i, whole[at], Vector{lanes, lane, neighbour})
					}
					if m.out.HasMoved && lane < lanes-1 && (known == nil || short[at] != known[i]) {
						see(i, short[at], Vector{lanes - 1, lane, neighbour})
					}
				}
			}
		}
	}
	return nil
}
