package model

import (
	"math"

	"everyfloat.example/everyfloat/internal/number"
)

// Type is the type of a value in steps.
type Type byte

// The types, by the letters that [Op.Types] uses.
const (
	Float32 Type = 'f'
	Float64 Type = 'd'
	Int     Type = 'i' // an int64 that wraps
)

var typeNames = map[Type]string{Float32: "float32", Float64: "float64", Int: "int"}

func (t Type) String() string { return typeNames[t] }

// Op is an operation on values of given types. It rounds at most once.
type Op struct {
	Name  string // in steps
	Types string // of the arguments, and last of the result
	run   loop

	// Go and C have a %s for each argument, and $name for a helper of the emitters.
	// In C an integer may be a uint64_t, which wraps, so an argument whose sign matters has a cast.
	Go, C string
}

// The operations that have no row, since a node says more about them than its arguments.
var (
	Input    = &Op{Name: "x"}
	Const    = &Op{Name: "number"}
	Volatile = &Op{Name: "volatile"} // a Const that no compiler may fold
	Lookup   = &Op{Name: "table"}    // an entry of Node.Table
	Call     = &Op{Name: "routine"}  // the result of Node.Routine
	Quiet    = &Op{Name: "quiet"}    // a whole result: the input with its quiet bit set
	Bits     = &Op{Name: "bits"}     // a whole result: the pattern Node.Int
)

// operations describes each operation for the evaluator and the emitters. Go may fuse a product into a sum unless a
// conversion comes between them.
var operations = []*Op{
	{"+", "fff", add[float32], "%s + %s", "%s + %s"},
	{"+", "ddd", add[float64], "%s + %s", "%s + %s"},
	{"+", "iii", add[int64], "%s + %s", "%s + %s"},
	{"-", "fff", subtract[float32], "%s - %s", "%s - %s"},
	{"-", "ddd", subtract[float64], "%s - %s", "%s - %s"},
	{"-", "iii", subtract[int64], "%s - %s", "%s - %s"},
	{"*", "fff", multiply[float32], "float32(%s * %s)", "%s * %s"},
	{"*", "ddd", multiply[float64], "float64(%s * %s)", "%s * %s"},
	{"*", "iii", multiply[int64], "%s * %s", "%s * %s"},
	{"/", "fff", divide[float32], "float32(%s / %s)", "%s / %s"},
	{"/", "ddd", divide[float64], "float64(%s / %s)", "%s / %s"},
	{"/", "iii", divide[int64], "%s / %s", "(int64_t)%s / (int64_t)%s"},
	{"-", "ff", negate[float32], "-%s", "-%s"},
	{"-", "dd", negate[float64], "-%s", "-%s"},
	{"-", "ii", negate[int64], "-%s", "-%s"},
	{"&", "iii", binary(func(a, b int64) int64 { return a & b }), "%s & %s", "%s & %s"},
	{"|", "iii", binary(func(a, b int64) int64 { return a | b }), "%s | %s", "%s | %s"},
	{"<<", "iii", binary(func(a, n int64) int64 { return a << (n & 63) }), "%s << %s", "%s << %s"},
	{">>", "iii", binary(func(a, n int64) int64 { return a >> (n & 63) }), "%s >> %s", "(int64_t)%s >> %s"},

	{"abs", "ff", unary(in32(math.Abs)), "float32(math.Abs(float64(%s)))", "fabsf(%s)"},
	{"abs", "dd", unary(math.Abs), "math.Abs(%s)", "fabs(%s)"},
	{"sqrt", "ff", unary(in32(math.Sqrt)), "float32(math.Sqrt(float64(%s)))", "sqrtf(%s)"},
	{"sqrt", "dd", unary(math.Sqrt), "math.Sqrt(%s)", "sqrt(%s)"},
	{"round", "ff", unary(in32(math.Round)), "float32(math.Round(float64(%s)))", "(float)$round_away(%s)"},
	{"round", "dd", unary(math.Round), "math.Round(%s)", "$round_away(%s)"},
	{"floor", "ff", unary(in32(math.Floor)), "float32(math.Floor(float64(%s)))", "(float)$round_down(%s)"},
	{"floor", "dd", unary(math.Floor), "math.Floor(%s)", "$round_down(%s)"},
	{"fma", "ffff", ternary(fma32), "$FMA(%s, %s, %s)", "$fma32(%s, %s, %s)"},
	{"fma", "dddd", ternary(fma64), "math.FMA(%s, %s, %s)", "fma(%s, %s, %s)"},
	{"chop", "fif", binary(chop), "$Chop(%s, %s)", "$chop(%s, %s)"},

	{"float64", "fd", convert[float32, float64], "float64(%s)", "(double)%s"},
	{"float64", "id", convert[int64, float64], "float64(%s)", "(double)(int64_t)%s"},
	{"float32", "df", convert[float64, float32], "float32(%s)", "(float)%s"},
	{"float32", "if", convert[int64, float32], "float32(%s)", "(float)(int64_t)%s"},
	{"int", "fi", unary(truncate[float32]), "$Int(float64(%s))", "$to_int(%s)"},
	{"int", "di", unary(truncate[float64]), "$Int(%s)", "$to_int(%s)"},
	{"to_bits", "fi", unary(bits32), "int64($Bits(%s))", "$portable_bits(%s)"},
	{"to_bits", "di", unary(bits64), "$Bits64(%s)", "$portable_bits64(%s)"},
	{"float32_from_bits", "if", unary(fromBits32), "math.Float32frombits(uint32(%s))", "$as_float(%s)"},
	{"float64_from_bits", "id", unary(fromBits64), "math.Float64frombits(uint64(%s))", "$as_double(%s)"},

	{"<", "ffi", binary(less[float32]), "$Truth(%s < %s)", "%s < %s"},
	{"<", "ddi", binary(less[float64]), "$Truth(%s < %s)", "%s < %s"},
	{"<", "iii", binary(less[int64]), "$Truth(%s < %s)", "(int64_t)%s < (int64_t)%s"},
	{"<=", "ffi", binary(atMost[float32]), "$Truth(%s <= %s)", "%s <= %s"},
	{"<=", "ddi", binary(atMost[float64]), "$Truth(%s <= %s)", "%s <= %s"},
	{"<=", "iii", binary(atMost[int64]), "$Truth(%s <= %s)", "(int64_t)%s <= (int64_t)%s"},
	{">", "ffi", swapped(binary(less[float32])), "$Truth(%s > %s)", "%s > %s"},
	{">", "ddi", swapped(binary(less[float64])), "$Truth(%s > %s)", "%s > %s"},
	{">", "iii", swapped(binary(less[int64])), "$Truth(%s > %s)", "(int64_t)%s > (int64_t)%s"},
	{">=", "ffi", swapped(binary(atMost[float32])), "$Truth(%s >= %s)", "%s >= %s"},
	{">=", "ddi", swapped(binary(atMost[float64])), "$Truth(%s >= %s)", "%s >= %s"},
	{">=", "iii", swapped(binary(atMost[int64])), "$Truth(%s >= %s)", "(int64_t)%s >= (int64_t)%s"},
	{"==", "ffi", binary(equal[float32]), "$Truth(%s == %s)", "%s == %s"},
	{"==", "ddi", binary(equal[float64]), "$Truth(%s == %s)", "%s == %s"},
	{"==", "iii", binary(equal[int64]), "$Truth(%s == %s)", "%s == %s"},
	{"!=", "ffi", binary(unequal[float32]), "$Truth(%s != %s)", "%s != %s"},
	{"!=", "ddi", binary(unequal[float64]), "$Truth(%s != %s)", "%s != %s"},
	{"!=", "iii", binary(unequal[int64]), "$Truth(%s != %s)", "%s != %s"},
	{"where", "ifff", ternary(choose[float32]), "$Choose[float32](%s, %s, %s)", "%s ? %s : %s"},
	{"where", "iddd", ternary(choose[float64]), "$Choose[float64](%s, %s, %s)", "%s ? %s : %s"},
	{"where", "iiii", ternary(choose[int64]), "$Choose[int64](%s, %s, %s)", "%s ? %s : %s"},
}

func (op *Op) arity() int { return len(op.Types) - 1 }

func in32(f func(float64) float64) func(float32) float32 {
	return func(a float32) float32 { return float32(f(float64(a))) }
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func less[T value](a, b T) int64    { return truth(a < b) }
func atMost[T value](a, b T) int64  { return truth(a <= b) }
func equal[T value](a, b T) int64   { return truth(a == b) }
func unequal[T value](a, b T) int64 { return truth(a != b) }

func choose[T value](condition int64, a, b T) T {
	if condition != 0 {
		return a
	}
	return b
}

// truncate gives 0 where CPUs disagree.
func truncate[T float32 | float64](a T) int64 {
	if a > -0x1p63 && a < 0x1p63 {
		return int64(a)
	}
	return 0
}

// bits32 and bits64 hide the sign and payload of a NaN, which differ by CPU.
func bits32(a float32) int64 {
	if math.IsNaN(float64(a)) {
		return number.QuietNaN
	}
	return int64(math.Float32bits(a))
}

func bits64(a float64) int64 {
	if math.IsNaN(a) {
		return 0x7ff8 << 48
	}
	return int64(math.Float64bits(a))
}

func fromBits32(i int64) float32 { return math.Float32frombits(uint32(i)) }
func fromBits64(i int64) float64 { return math.Float64frombits(uint64(i)) }

func chop(a float32, mask int64) float32 { return fromBits32(bits32(a) & mask) }

// fma64 calls math.FMA by name, which gives the instruction. As a function value it would always round to nearest.
func fma64(a, b, c float64) float64 { return math.FMA(a, b, c) }

// fma32 rounds a*b + c once. The product is exact in float64. If the sum is not, and lands where it could pass for a
// float32 tie, it is moved one step toward the true sum.
func fma32(a, b, c float32) float32 {
	product, addend := float64(float64(a)*float64(b)), float64(c)
	sum := product + addend
	bits := math.Float64bits(sum)
	if bits<<36 == 0 {
		part := sum - product
		lost := (product - (sum - part)) + (addend - part)
		switch {
		case lost > 0 && sum > 0, lost < 0 && sum < 0:
			bits++
		case lost > 0, lost < 0:
			bits--
		}
	}
	return float32(math.Float64frombits(bits))
}
