package opencl

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// builtIns are OpenCL C's functions of floats alone, by their number of arguments. With a list, a failed build is never
// taken for a missing function.
var builtIns = map[int]string{
	1: `acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf erfc exp exp10 exp2 expm1
		fabs floor lgamma log log10 log1p log2 logb radians rint round rsqrt sign sin sinh sinpi sqrt tan tanh tanpi tgamma trunc`,
	2: "atan2 atan2pi copysign fdim fmax fmin fmod hypot max maxmag min minmag nextafter pow powr remainder step",
	3: "clamp fma mad mix smoothstep",
}

// fastForms exist after native_ and half_.
var fastForms = map[int]string{1: "cos exp exp10 exp2 log log10 log2 recip rsqrt sin sqrt tan", 2: "divide powr"}

var operators = map[string]struct {
	arity      int
	expression string
}{"add": {2, "x + y"}, "sub": {2, "x - y"}, "mul": {2, "x * y"}, "div": {2, "x / y"}, "recip": {1, "1.0f / x"}}

// otherNames are OpenCL's names for what {name} gives.
var otherNames = map[string]string{
	"native_div": "native_divide", "half_div": "half_divide",
	"i32_to_f32": "convert_float", "u32_to_f32": "convert_float", "f64_to_f32": "convert_float",
	"f32_to_i32_arm": "convert_int_sat", "f32_to_i32_wasm": "convert_int_sat",
	"f32_to_u32_arm": "convert_uint_sat", "f32_to_u32_wasm": "convert_uint_sat",
	"i64_to_f32": "convert_float", "u64_to_f32": "convert_float", "lgammaf_r": "lgamma_r",
	"f32_to_i64_arm": "convert_long_sat", "f32_to_i64_wasm": "convert_long_sat",
	"f32_to_u64_arm": "convert_ulong_sat", "f32_to_u64_wasm": "convert_ulong_sat",
}

var (
	fastForm   = words.Pattern(`^(?:native|half)_(\w+)$`)
	conversion = words.Pattern(`^convert_(float|u?int|u?long)((?:_sat)?(?:_rt[ezpn])?)$`)

	typeNames = map[suites.Type]string{
		suites.Float32: "float", suites.Float64: "double", suites.Int32: "int", suites.Uint32: "uint", suites.Fixed: "int",
		suites.Int64: "long", suites.Uint64: "ulong",
	}
)

// A call is how a kernel gets a function's result.
type call struct {
	spec   suites.Spec
	symbol string
	width  int
	// expression is OpenCL C in x, y and z, and in mode if there are several modes. It is empty for a user's function.
	expression string
	modes      []ranges.Mode
}

func (t target) callFor(spec suites.Spec) (call, error) {
	c := call{spec: spec, symbol: cmp.Or(t.function, spec.CName()), width: t.width, modes: []ranges.Mode{ranges.Nearest}}
	if small := session.SmallType(spec); small != "" {
		return c, fmt.Errorf("%w: opencl: cannot pass %s values; float32:%s computes a function in float32 and rounds the result", session.ErrLacks, small, t)
	}
	if err := c.narrowInteger(); err != nil {
		return c, err
	}
	if !identifier().MatchString(c.symbol) {
		return c, fmt.Errorf("%s: %q is not a function's name", t, c.symbol)
	}
	if t.file != "" {
		return c, nil
	}
	c.symbol = cmp.Or(t.function, session.FillIn("{name}", spec.CName()))
	c.symbol = cmp.Or(otherNames[c.symbol], c.symbol)
	args, results := c.bindBuiltIn()
	switch {
	case c.expression == "":
		return c, fmt.Errorf("%w: OpenCL has no built-in %s that takes and gives plain values", session.ErrLacks, c.symbol)
	case !slices.Equal(args, c.spec.Args) || !slices.Equal(results, c.results()):
		return c, fmt.Errorf("%s: %s takes %s and gives %s, but %s takes %s and gives %s",
			t, c.symbol, words.List(args), words.List(results), spec.CName(), words.List(spec.Args), words.List(c.results()))
	}
	return c, nil
}

// bindBuiltIn sets the expression, if OpenCL has the symbol, and returns its types.
func (c *call) bindBuiltIn() (args, results []suites.Type) {
	floats := func(n int) []suites.Type { return slices.Repeat([]suites.Type{suites.Float32}, n) }
	if operator, ok := operators[c.symbol]; ok {
		c.expression = operator.expression
		return floats(operator.arity), floats(1)
	}
	if found := conversion().FindStringSubmatch(c.symbol); found != nil {
		return c.bindConversion(found[1], found[2])
	}
	if types, ok := withOtherTypes[c.symbol]; ok {
		c.expression = c.callOf(c.symbol, "", len(types.args))
		return types.args, types.results
	}
	table, name := builtIns, c.symbol
	if found := fastForm().FindStringSubmatch(name); found != nil {
		table, name = fastForms, found[1]
	}
	for arity, names := range table {
		if slices.Contains(strings.Fields(names), name) {
			c.expression = c.callOf(c.symbol, "", arity)
			return floats(arity), floats(1)
		}
	}
	return nil, nil
}

func (c *call) bindConversion(to, suffix string) (args, results []suites.Type) {
	name := "convert_" + c.vectorOf(to) + suffix
	c.expression = name + "(x)"
	if to == "float" && suffix == "" { // OpenCL has directed modes only as suffixes of a conversion
		c.modes = ranges.AllModes()
		c.expression = fmt.Sprintf("mode == %[2]d ? %[1]s_rtz(x) : mode == %[3]d ? %[1]s_rtp(x) : mode == %[4]d ? %[1]s_rtn(x) : %[1]s(x)",
			name, ranges.Zero, ranges.Up, ranges.Down)
	}
	from := c.spec.Args[0] // it has a form for each of OpenCL's types
	if from == suites.Fixed {
		from = suites.Int32
	}
	named := map[string]suites.Type{"float": suites.Float32, "int": suites.Int32, "uint": suites.Uint32, "long": suites.Int64, "ulong": suites.Uint64}
	return []suites.Type{from}, []suites.Type{named[to]}
}

// vectorOf returns the name of a type at the call's width.
func (c call) vectorOf(scalar string) string {
	if c.width <= 1 {
		return scalar
	}
	return scalar + strconv.Itoa(c.width)
}

// signature declares a function with the call's types.
func (c call) signature(name string) string {
	var types []string
	for _, t := range c.spec.Args {
		types = append(types, c.vectorOf(typeNames[t]))
	}
	results := c.results()
	for _, t := range results[1:] {
		types = append(types, c.vectorOf(typeNames[t])+" *")
	}
	return fmt.Sprintf("%s %s(%s)", c.vectorOf(typeNames[results[0]]), name, strings.Join(types, ", "))
}

// lanes returns how many neighbours a result may depend on. Scalar work-items are independent in OpenCL's terms, but a
// compiler may put them in one vector, and a width of 1 asks for that to be checked.
func (c call) lanes() int {
	if c.width == 1 {
		return session.UsualLanes
	}
	return max(c.width, 1)
}
