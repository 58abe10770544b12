package opencl

import (
	"fmt"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/suites"
)

// This file has the functions with several results, an integer argument or a result of 64 bits. OpenCL returns a function's
// first result, even that of sincos, and writes the second through a pointer.

var (
	oneFloat, twoFloats = []suites.Type{suites.Float32}, []suites.Type{suites.Float32, suites.Float32}
	floatAndInt         = []suites.Type{suites.Float32, suites.Int32}

	withOtherTypes = map[string]struct{ args, results []suites.Type }{
		"ilogb": {oneFloat, []suites.Type{suites.Int32}},
		"ldexp": {floatAndInt, oneFloat}, "pown": {floatAndInt, oneFloat}, "rootn": {floatAndInt, oneFloat},
		"sincos": {oneFloat, twoFloats}, "modf": {oneFloat, twoFloats},
		"frexp": {oneFloat, floatAndInt}, "lgamma_r": {oneFloat, floatAndInt}, "remquo": {twoFloats, floatAndInt},
	}
)

func isWide(t suites.Type) bool { return number.Of(t).Bits == 64 }

// results returns the types that the suite's function gives.
func (c call) results() []suites.Type {
	switch inC := session.CallOf(c.spec); inC.Returns {
	case suites.Void:
		return inC.Written
	case suites.Long:
		return []suites.Type{suites.Int64}
	default:
		return append([]suites.Type{inC.Returns}, inC.Written...)
	}
}

// narrowInteger makes an int of the long long that C's pown takes, if each one that will be run fits.
func (c *call) narrowInteger() error {
	if len(c.spec.Args) < 2 || c.spec.Args[1] != suites.Int64 {
		return nil
	}
	suite, err := suites.FromSpec(c.spec)
	if err != nil {
		return err
	}
	fits := len(c.spec.Values) > 0 // those that are fixed, or listed
	for i := range c.spec.Values {
		n := int64(suite.Args(uint64(i))[1])
		fits = fits && n == int64(int32(n))
	}
	if !fits {
		return fmt.Errorf("%w: OpenCL has only an int for the n of %s, so fix one that fits, as with --fix n=3", session.ErrLacks, c.spec.Function)
	}
	c.spec.Args = floatAndInt
	return nil
}

// callOf returns the expression that calls a function, on arguments whose names have a prefix.
func (c call) callOf(symbol, prefix string, arity int) string {
	args := prefix + strings.Join(argNames[:arity], ", "+prefix)
	if len(c.results()) > 1 {
		args += ", &everyfloat_1"
	}
	return symbol + "(" + args + ")"
}

// body returns the statements that give the wanted part of an expression's results.
func (c call) body(expression string) string {
	results := c.results()
	switch first := c.vectorOf(typeNames[results[0]]); {
	case len(results) > 1:
		return fmt.Sprintf("%[1]s everyfloat_1 = as_%[1]s((%[2]s)%#[3]x); %[4]s everyfloat_0 = %[5]s; return everyfloat_%[6]d;",
			c.vectorOf(typeNames[results[1]]), c.vectorOf("uint"), block.Unwritten, first, expression, c.spec.Part)
	case isWide(results[0]):
		return fmt.Sprintf("return as_%s(convert_%s(as_%s(%s) >> %d));",
			c.vectorOf(typeNames[c.spec.Result]), c.vectorOf("uint"), c.vectorOf("ulong"), expression, 32*c.spec.Part)
	}
	return "return " + expression + ";"
}
