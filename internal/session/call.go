package session

import (
	"fmt"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// Call is how C calls a suite's function, and which 32 bits of what it gives are wanted.
type Call struct {
	Returns suites.Type
	Written []suites.Type // through pointers that follow the arguments

	Wanted int  // 0 for what is returned, and from 1 for what is written
	High   bool // the high half of that
}

// CallOf returns the call of any suite.
func CallOf(spec suites.Spec) Call {
	if spec.Results == nil {
		return Call{Returns: spec.Result}
	}
	c := Call{Returns: spec.Results[0], Written: spec.Results[1:], Wanted: spec.Part}
	switch c.Returns {
	case suites.Void:
		c.Wanted++
	case suites.Long, suites.Int64, suites.Uint64:
		c.Wanted, c.High = 0, spec.Part == 1
	}
	return c
}

// Unwritten returns what to store where a function will write a result.
func Unwritten(spec suites.Spec) uint32 { return block.UnwrittenIn(number.Of(spec.Result)) }

// IsPlain reports whether a function takes one type, which is no 64-bit integer, and gives 32 bits. Every source can call those.
func IsPlain(spec suites.Spec) bool {
	first := spec.Args[0]
	return spec.Results == nil && first != suites.Int64 && first != suites.Uint64 &&
		!slices.ContainsFunc(spec.Args, func(t suites.Type) bool { return t != first })
}

// OnlyPlain returns the error of a kind of source that can call no other, or nil if the function is plain.
func OnlyPlain(kind string, spec suites.Spec) error {
	if IsPlain(spec) {
		return nil
	}
	what := "a 64-bit integer"
	if len(spec.Results) > 1 {
		what = "several results"
	} else if len(spec.Args) > 1 {
		what = "an integer argument"
	}
	return fmt.Errorf("%w: %s has %s, and %s cannot call such a function", ErrLacks, spec.CName(), what, kind)
}

// The detail of an origin whose code gave a long of 32 bits. The C worker has it too.
const longDetail, narrowLong = "long", "32 bits"

// NoteNarrowLong records that.
func NoteNarrowLong(o *results.Origin) { noteDetail(o, longDetail, narrowLong) }

func noteDetail(o *results.Origin, key, value string) {
	if o.Details == nil {
		o.Details = map[string]string{}
	}
	o.Details[key] = value
}

// HasNarrowLong reports whether a source's results are longs of 32 bits, which it has widened.
func (i Info) HasNarrowLong() bool { return i.Side.Origin.Details[longDetail] == narrowLong }
