package suites

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

func init() {
	remappers[block.Fixed] = func(base *Suite, spec Spec) (*Suite, error) { return base.Fix(spec.Values...) }
}

// ErrArguments is wrapped by the errors of [Suite.Fix] and [Suite.Sample] that say the function has other arguments
// than the plan needs.
var ErrArguments = errors.New("the plan does not fit the function's arguments")

type argumentsError struct{ error }

func (argumentsError) Is(target error) bool { return target == ErrArguments }

// Fix returns the suite that holds all arguments but one fixed, and runs all values of that one, whose bits are the
// index. Each of held is NAME=VALUE, such as "y=2.4", with a value that [Type.Parse] reads. The arguments are named x, y
// and z in order, but atan2f takes y and then x. An integer is named n, and must be among those held.
func (s *Suite) Fix(held ...string) (*Suite, error) {
	if s.parts != nil {
		return s.eachPart(func(part *Suite) (*Suite, error) { return part.Fix(held...) })
	}
	values, err := s.parseHeld(held)
	if err != nil {
		return nil, err
	}
	op, err := s.operation()
	if err != nil {
		return nil, err
	}
	var args block.Args
	var free []int
	var stored, said []string
	for i, name := range op.names {
		bits, ok := values[name]
		if !ok {
			free = append(free, i)
			continue
		}
		t := s.spec.Args[i]
		shown := t.Decimal(bits)
		if math.IsNaN(t.Value(bits)) {
			shown = t.Hex(bits)
		}
		args[i], stored, said = bits, append(stored, name+"="+t.Hex(bits)), append(said, name+" = "+shown)
	}
	if len(free) != 1 || len(stored) != len(values) {
		return nil, argumentsError{fmt.Errorf("%s takes %s: fix all but one of them, and no others", s.spec.CName(), words.List(op.names))}
	}
	if s.spec.Args[free[0]] != s.spec.Args[0] {
		return nil, argumentsError{fmt.Errorf("only a float can take all its values, so for %s fix n, as in n=3", s.Name())}
	}
	fixed := section{op, args, free[0]}.suite()
	fixed.spec.Values, fixed.spec.About = stored, fmt.Sprintf("every %s, with %s", op.names[free[0]], words.List(said))
	return fixed, nil
}

func (s *Suite) parseHeld(held []string) (map[string]uint64, error) {
	values := map[string]uint64{}
	for _, text := range held {
		name, value, ok := strings.Cut(text, "=")
		name = strings.ToLower(strings.TrimSpace(name))
		if !ok {
			return nil, fmt.Errorf("%q must be NAME=VALUE, such as y=2.4", text)
		}
		if _, twice := values[name]; twice {
			return nil, fmt.Errorf("%s is fixed twice", name)
		}
		t := s.spec.Args[0]
		if name == integerName && len(s.spec.Args) > 1 && s.spec.Args[1] == Int32 {
			t = Int32
		} else if name == integerName {
			t = Int64
		}
		var err error
		if values[name], err = t.Parse(value); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return values, nil
}

// section is an operation as a function of one argument.
type section struct {
	op     *operation
	held   block.Args
	varied int
}

func (c section) args(index uint64) block.Args {
	args := c.held
	args[c.varied] = index
	return args
}

func (c section) fillArgs(first uint64, list []block.Args) {
	x, y, z, varied := c.held[0], c.held[1], c.held[2], c.varied%3
	for i := range list {
		args := &list[i]
		args[0], args[1], args[2] = x, y, z
		args[varied] = first + uint64(i)
	}
}

func (c section) result(index uint64) float64 {
	return float64(c.op.round(c.args(index), ranges.Nearest))
}

func (c section) suite() *Suite {
	t := c.op.base.spec.Args[0]
	s := c.op.base.remapped(block.Fixed, 1<<t.format().Bits, c.args)
	if sealed.Of(s).FillArgs = c.fillArgs; c.op.wide != nil {
		wide := section{c.op.wide, widening{t, c.op.wide.base}.args(c.held), c.varied}.suite()
		s.runWhole(t)
		s.ranges, s.rising, s.falling = s.classifyResults(Asymmetric, nil), t.within(wide.rising), t.within(wide.falling)
		return s
	}
	var hard []uint64
	s.hard = func() []uint64 { return hard }
	ordinary := true
	for i := range c.op.names {
		size := c.held[i] &^ number.SignBit
		if i == c.varied || s.spec.Args[i] != Float32 {
			continue
		}
		if ordinary = ordinary && size > 0 && size < infinity; size > 0 && size <= infinity {
			hard = slices.Concat(hard, withNeighbours(size), withNeighbours(size|number.SignBit))
		}
	}
	name := c.op.names[c.varied]
	special := []ranges.Range{class("zero", name+" is ±0", zeros), class("infinite", name+" is an infinity", eitherSign(infinity, infinity+1))}
	if c.op.turns == nil || !c.op.turns(c.held, c.varied) {
		s.rising, s.falling = c.trends()
		if ordinary {
			special = append(special, c.byResult()...)
		}
	}
	s.ranges = classify(Asymmetric, "the other positive "+name, append(special,
		class("subnormal", name+" is subnormal", subnormal.Set),
		class("negative", "the other negative "+name, negative(1, infinity)),
	)...)
	return s
}

// halves are the finite arguments on each side of zero.
var halves = eitherSign(1, infinity)

func (c section) trends() (rising, falling ranges.Set) {
	for _, half := range halves {
		low, high := c.result(half.Lo), c.result(half.Hi-1)
		if half.Lo > number.SignBit {
			low, high = high, low
		}
		if low < high {
			rising = append(rising, half)
		} else if low > high {
			falling = append(falling, half)
		}
	}
	return rising, falling
}

func (c section) byResult() []ranges.Range {
	classes := []ranges.Range{
		class("domain", "a domain error", c.where(math.IsNaN)),
		class("overflow", "the result overflows", c.where(func(y float64) bool { return math.IsInf(y, 0) })),
	}
	if !c.op.sum { // a sum is small only around its zero, and exact or nearly so there
		small := c.where(func(y float64) bool { return math.Abs(y) < 0x1p-126 })
		classes = append(classes, class("underflow", "the result is subnormal or zero", small))
	}
	return classes
}

// where bisects for the arguments whose results have a property. In each half they must reach an end, if there are any.
func (c section) where(has func(y float64) bool) (set ranges.Set) {
	for _, half := range halves {
		atFirst := has(c.result(half.Lo))
		edge := half.Lo + uint64(sort.Search(int(half.Count()), func(i int) bool { return has(c.result(half.Lo+uint64(i))) != atFirst }))
		if atFirst {
			set = set.Union(ranges.Span(half.Lo, edge))
		} else {
			set = set.Union(ranges.Span(edge, half.Hi))
		}
	}
	return set
}
