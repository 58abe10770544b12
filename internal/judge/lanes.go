package judge

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
)

// A mixed input costs lanes² calls for each neighbour. So by default one in widestStride is mixed, or as many of a smaller
// run as fill a block.
const widestStride = 65521

// Mixing says how vector code is run beside unlike values.
type Mixing struct {
	Inputs     uint64 // of the whole plan
	Neighbours []block.Args
	ChosenFor  int // if set, the inputs are those that code of so many lanes would get
}

// lanes is what a judge keeps to check vector code.
type lanes struct {
	mixer *Mixer // nil if nothing is mixed
	chooser
	ahead

	// Of the mode in hand.
	moved, broken kernel.Mask
	others        []otherAnswer
}

// otherAnswer is an answer unlike an input's first. Its vector has no lanes if the source chose the place.
type otherAnswer struct {
	bits uint32
	in   Vector
}

// Mix makes the judge run a share of the inputs beside unlike values, if the candidate takes vectors.
func (j *Judge) Mix(how Mixing) {
	width := j.candidate.Lanes
	if width <= 1 || len(how.Neighbours) == 0 {
		return
	}
	j.lanes.mixer, j.lanes.stride = NewMixer(j.fill, width, how.Neighbours), 1
	if f := number.Of(j.plan.Suite.Args[0]); f.IsSmall() && j.plan.Suite.Size == 1<<f.Bits {
		j.lanes.binade = uint64(f.LeastNormal())
	}
	if !j.plan.Policy.AllLanes {
		chosenFor := cmp.Or(how.ChosenFor, width)
		least := uint64(block.Size / (chosenFor * chosenFor))
		j.lanes.stride = min(widestStride, (max(how.Inputs/least, 1)-1)|1)
	}
}

// alwaysMixed are the magnitudes that code treats apart from their binade: 0, 1 and infinity.
var alwaysMixed = []uint64{0, 0x3f800000, number.Infinity}

// A chooser picks the inputs to mix from a task's blocks.
type chooser struct {
	stride uint64    // 0 if nothing is mixed
	binade uint64    // how many inputs one has, if the index is a small float, whose cells hold several
	seen   uint64    // inputs of the task
	cells  [2]uint64 // for each sign, one more than the last cell met
	chosen []int     // of the block in hand
}

// choose picks, of a block with a sign added, the inputs on the stride, one from each cell, and the special ones.
func (l *chooser) choose(b *block.Block, sign, suiteSize uint64) {
	first, n := b.First|sign, b.N
	if l.chosen = l.chosen[:0]; l.stride == 0 {
		return
	}
	for i := (l.stride + l.stride/2 - l.seen%l.stride) % l.stride; i < uint64(n); i += l.stride {
		l.chosen = append(l.chosen, int(i))
	}
	l.seen += uint64(n)
	last, cell := &l.cells[first/number.SignBit%2], first/merging.CellSize(suiteSize)+1
	if *last != cell && len(l.chosen) == 0 {
		l.chosen = append(l.chosen, n/2)
	}
	*last = cell
	if slices.Contains(alwaysMixed, first%number.SignBit) && !slices.Contains(l.chosen, 0) {
		l.chosen = append(l.chosen, 0)
	}
	for i := 0; l.binade != 0 && i < n; i++ {
		if b.Index(i)%l.binade == 0 && !slices.Contains(l.chosen, i) {
			l.chosen = append(l.chosen, i)
		}
	}
}

// otherAnswers judges what the candidate gives for the block's inputs at other places and beside other values.
func (j *Judge) otherAnswers(got *block.Outputs) error {
	l := &j.lanes
	if len(l.chosen) == 0 && !got.HasMoved || j.unjudged() {
		return nil
	}
	l.moved, l.broken = kernel.Mask{}, kernel.Mask{}
	if len(l.chosen) > 0 {
		if err := j.mixChosen(); err != nil {
			return err
		}
		j.counts.Mixed += uint64(len(l.chosen))
	}
	if twin := got.Moved[j.mode]; got.HasMoved && !kernel.Equal(j.got, twin) {
		for i, bits := range twin {
			j.otherAnswer(i, bits, Vector{})
		}
	}
	if l.moved == (kernel.Mask{}) {
		return nil
	}
	wrong := l.broken
	for i := range l.moved.Each {
		if !wrong.Has(i) && j.breaks(i, j.got[i], j.verdictOn(i, j.got[i])) {
			wrong.Set(i)
		}
	}
	position := j.of(results.Position)
	position.mask, position.describe = wrong, j.describeOther
	l.moved.Remove(&wrong)
	j.remark(&found{kind: results.Moved, mask: l.moved, describe: j.describeOther})
	return nil
}

// otherAnswer keeps, of an input's other answers, the first that breaks the policy, or else the first.
func (j *Judge) otherAnswer(i int, bits uint32, in Vector) {
	l := &j.lanes
	if j.rules.Alike(bits, j.got[i]) {
		return
	}
	v := j.verdictOn(i, bits)
	if v.Unjudged {
		return
	}
	if v.Error >= j.counts.MaxError {
		j.measure(v.Error, i)
	}
	if v.Error >= 0 && j.measures != nil {
		j.measureAnswer(i, bits)
	}
	j.offer(i, bits, v, true)
	j.tallies[j.mode].OtherAnswers += digestOf(j.b.Index(i), bits)
	if l.others == nil {
		l.others = make([]otherAnswer, block.Size)
	}
	breaks := j.breaks(i, bits, v)
	if !l.moved.Has(i) || breaks && !l.broken.Has(i) {
		l.others[i] = otherAnswer{bits, in}
	}
	if l.moved.Set(i); breaks {
		l.broken.Set(i)
		j.keepOther(i, bits)
	}
}

// digestOf mixes an answer with its input, so that a sum of them changes with any one. Stored baselines depend on it.
func digestOf(index uint64, bits uint32) results.Index {
	var both [12]byte
	binary.LittleEndian.PutUint64(both[:], index)
	binary.LittleEndian.PutUint32(both[8:], bits)
	return results.Index(xxh3.Hash(both[:]))
}

// describeOther makes an example show the answer that is wrong, with its vector, and the other answer.
func (j *Judge) describeOther(i int, e *results.Example) {
	other, suite := j.lanes.others[i], j.rules.suite
	if e.Other, _ = suite.Output(other.bits); !j.lanes.broken.Has(i) && j.breaks(i, j.got[i], j.verdictOn(i, j.got[i])) {
		return
	}
	e.Other, e.Vector, e.Lane = e.Got, "", 0
	if e.Got, e.GotDecimal = suite.Output(other.bits); other.in.Lanes > 0 {
		e.Vector, e.Lane, e.Rerun = other.in.Hex(suite, j.b.ArgsAt(i)), other.in.Lane, alone(e.Index)
	}
}

// describeInOrder gives an example the vector that its input had when the block was run in order.
func (j *Judge) describeInOrder(i int, e *results.Example) {
	var vector []string
	e.Lane = i % j.candidate.Lanes
	for at := i - e.Lane; at < min(i-e.Lane+j.candidate.Lanes, j.b.N); at++ {
		input, _ := j.rules.suite.Input(j.b.Index(at))
		vector = append(vector, input)
	}
	e.Vector, e.Rerun = strings.Join(vector, " "), j.wholeBlock()
}

// confirm looks for the least that gives a wrong answer of vector code again: its input alone, or beside an unlike value.
// Failing both, the example needs all that was run with it.
func (j *Judge) confirm(kind results.Kind, mode ranges.Mode, e *results.Example) error {
	if j.candidate.Lanes <= 1 || kind == results.TwoAnswers || kind == results.NotMonotonic {
		return nil
	}
	if e.Rerun == alone(e.Index) && kind == results.Position {
		e.Rerun = j.plan.Ranges.Bounds() // it may have needed the other mixed inputs, and those depend on the whole plan
	}
	wrong, err := strconv.ParseUint(e.Got, 16, 32)
	if err != nil {
		return fmt.Errorf("internal error: %w", err)
	}
	var one *block.Block
	for b := range block.Cut(ranges.Set{alone(e.Index)}) {
		one = &block.Block{First: b.First, N: 1, Indexes: slices.Clone(b.Indexes)}
	}
	if err := j.again(one, []ranges.Mode{mode}, j.spare); err != nil {
		return err
	}
	confirmed := kind != results.Position && j.spare.Bits[mode][0] == uint32(wrong)
	if confirmed {
		e.Vector, e.Lane, e.Rerun = "", 0, alone(e.Index)
	}
	if confirmed || j.lanes.mixer == nil {
		return nil
	}
	return j.lanes.mixer.Run(one, []int{0}, mode, nil, func(_ int, answer uint32, in Vector) {
		if !confirmed && answer == uint32(wrong) {
			confirmed, e.Vector, e.Lane, e.Rerun = true, in.Hex(j.rules.suite, one.ArgsAt(0)), in.Lane, alone(e.Index)
		}
	})
}
