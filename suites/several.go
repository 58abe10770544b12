package suites

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/oracle"
	"everyfloat.example/everyfloat/ranges"
)

// operation is a function of two or three arguments. It has too many inputs to run, so its suites are plans
// over them: [Suite.Sample] and [Suite.Fix].
type operation struct {
	about   string
	aliases []string
	names   []string // of the arguments, as C has them
	goFunc  any
	// One of these is the oracle.
	binary      *oracle.Binary
	ternary     *oracle.Ternary
	withInteger *oracle.WithInteger

	integer Type // of the second argument, if that is no float32

	families []family // of the stream, besides the common ones; never changed once released
	conduct  block.Conduct
	bounds   *[2]float32
	signals  block.SignalRule
	// nanOf, if set, gives the bits of a NaN result, for a function that only moves bits and so treats all NaNs alike.
	nanOf func(args block.Args) uint32
	// sum says that terms may cancel, to a zero whose sign depends on the mode.
	sum bool
	// eitherZero says that C allows either result for -0 and +0.
	eitherZero bool
	// turns reports that the function is not monotonic in args[varied] on each side of zero. nil means that it always is.
	turns func(args block.Args, varied int) bool

	base    *Suite // what all its plans share
	hardest []block.Args
	wide    *operation // set for a 16-bit function, which has only names, integer and base besides
}

// several registers a function, with the default sample as its suite.
func several(name string, op *operation) *Suite {
	op.define(name)
	return op.register()
}

func (op *operation) define(name string) {
	if op.names == nil {
		op.names = []string{"x", "y"}
	}
	op.base = &Suite{
		spec:  Spec{Function: name, Args: slices.Repeat([]Type{Float32}, len(op.names)), Result: Float32},
		about: op.about, goFunc: op.goFunc, value: op.value, allows: op.allows, op: op,
	}
	if op.integer != "" {
		op.base.spec.Args[1] = op.integer
	}
	*sealed.Of(op.base) = block.Function{Truth: op.truth, Directs: !op.sum, Conduct: op.conduct, Bounds: op.bounds, Signals: op.signals}
	op.hardest = hardArgs(name)
}

func (op *operation) register() *Suite {
	s := op.stream(DefaultSamples, 0)
	s.aliases, s.conduct, s.bounds = op.aliases, op.conduct, op.bounds
	return register(s)
}

func (s *Suite) operation() (*operation, error) {
	if s.op != nil {
		return s.op, nil
	}
	return nil, argumentsError{fmt.Errorf("%s takes one argument, so there is none to fix and no need to sample; leave that option out", s.spec.CName())}
}

func floatsOf(args *block.Args) (a, b, c float32) {
	return float32At(args[0]), float32At(args[1]), float32At(args[2])
}

func (op *operation) round(args block.Args, mode ranges.Mode) float32 {
	a, b, c := floatsOf(&args)
	switch {
	case op.binary != nil:
		return op.binary.Round(a, b, mode)
	case op.withInteger != nil:
		return op.withInteger.Round(a, int64(op.integer.format().Extend(args[1])), mode)
	}
	return op.ternary.Round(a, b, c, mode)
}

func (op *operation) value(args block.Args, prec uint) *big.Float {
	a, b, c := floatsOf(&args)
	switch {
	case op.binary != nil:
		return op.binary.Value(a, b, prec)
	case op.withInteger != nil:
		return op.withInteger.Value(a, int64(op.integer.format().Extend(args[1])), prec)
	}
	return op.ternary.Value(a, b, c, prec)
}

func (op *operation) truth(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
	op.nearest(b.Args, out.Bits[ranges.Nearest], out.Residual)
	if nearest := out.Bits[ranges.Nearest]; op.nanOf != nil {
		for i, bits := range nearest {
			if bits == number.QuietNaN {
				nearest[i] = op.nanOf(b.Args[i])
			}
		}
	}
	roundEachWay(number.Float32, modes, out)
	op.signZeros(number.Float32, b.ArgsAt, modes, out)
}

// signZeros gives their sign to the sums of float32s that are exactly zero when rounding down.
func (op *operation) signZeros(f *number.Format, argsAt func(i int) block.Args, modes []ranges.Mode, out *block.Outputs) {
	if !op.sum || !slices.Contains(modes, ranges.Down) {
		return
	}
	down := out.Bits[ranges.Down]
	for i, bits := range down {
		if bits == 0 && out.Residual[i] == 0 {
			down[i] = math.Float32bits(op.round(argsAt(i), ranges.Down)) / number.SignBit * f.SignBit()
		}
	}
}

func (op *operation) nearest(list []block.Args, nearest []uint32, residual []float32) {
	a, b, c := floatsOf(&list[0])
	switch varied, isRun := countingArgument(list); {
	case op.withInteger != nil && isRun && varied == 0:
		op.withInteger.Fill(a, int64(op.integer.format().Extend(list[0][1])), nearest, residual)
	case op.withInteger != nil:
		integer := op.integer.format()
		for i := range list {
			nearest[i], residual[i] = op.withInteger.Nearest(float32At(list[i][0]), int64(integer.Extend(list[i][1])))
		}
	case isRun && op.binary != nil:
		op.binary.Fill([2]float32{a, b}, varied, nearest, residual)
	case isRun:
		op.ternary.Fill([3]float32{a, b, c}, varied, nearest, residual)
	default:
		op.onLists().Fill(list, nearest, residual)
	}
}

// onLists is nil for a function with an integer argument.
func (op *operation) onLists() *block.Operation {
	switch {
	case op.binary != nil:
		return sealed.Of(op.binary)
	case op.ternary != nil:
		return sealed.Of(op.ternary)
	}
	return nil
}

// countingArgument finds whether one argument counts up while the others stay. It looks at the arguments and not at the
// plan, since denormals-are-zero changes them on the way here.
func countingArgument(list []block.Args) (varied int, ok bool) {
	if len(list) < 2 {
		return 0, false
	}
	var step block.Args
	for varied < 2 && list[1][varied] == list[0][varied] {
		varied++
	}
	step[varied] = 1
	a, b, c := list[0][0], list[0][1], list[0][2]
	stepA, stepB, stepC := step[0], step[1], step[2]
	for i := range list {
		if args := &list[i]; (args[0]^a)|(args[1]^b)|(args[2]^c) != 0 {
			return 0, false
		}
		a, b, c = a+stepA, b+stepB, c+stepC
	}
	return varied, true
}

// allows lets a signalling NaN give NaN where a quiet one gives a number, since C leaves that open and IEEE 754 has
// had it both ways. Which NaN stands for a NaN is for the policy to say.
func (op *operation) allows(args block.Args, got uint32) bool {
	if number.Float32.IsNaN(got) && op.nanOf == nil {
		floats := args[:]
		if op.integer != "" {
			floats = args[:1]
		}
		signalling := func(arg uint64) bool { return number.Float32.IsNaN(uint32(arg)) && arg&(1<<22) == 0 }
		return slices.ContainsFunc(floats, signalling) && !math.IsNaN(float64(op.round(args, ranges.Nearest)))
	}
	return op.eitherZero && args[0]^args[1] == number.SignBit && (args[0]|uint64(got))&^number.SignBit == 0
}
