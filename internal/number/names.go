package number

import "strings"

// These have more digits than an expression has room for, so no factor can bring one near enough to a midpoint for the
// digits that are left out to matter.
const (
	pi    = "3.14159265358979323846264338327950288419716939937510582097494459230781640628620899"
	euler = "2.71828182845904523536028747135266249775724709369995957496696762772407663035354759"
	ln2   = "0.69314718055994530941723212145817656807550013436025525412068000949339362196969471"
	ln10  = "2.30258509299404568401799145468436420760110148862877297603332790096757260967735248"
	sqrt2 = "1.41421356237309504880168872420969807856967187537694807317667973799073247846210703"
)

// meanings gives each constant, and its names in C, Go, Rust, Julia and NumPy. A name that starts with a dot is too
// common a word to stand alone, and needs one of the packages.
var meanings = map[string]string{
	"inf":  "inf infinity ∞ inf32 inf64 huge_val huge_valf f32::infinity f64::infinity .inf(1) plus_infty",
	"-inf": "f32::neg_infinity f64::neg_infinity .inf(-1) minus_infty",
	"nan":  "nan qnan nan32 nan64 nan(ind) f32::nan f64::nan .nan()",
	"snan": "snan nan(snan)",

	"0x1.fffffep127":  "flt_max maxfloat32 f32::max floatmax(float32) finfo(np.float32).max",
	"-0x1.fffffep127": "f32::min finfo(np.float32).min",
	"0x1p-126":        "flt_min f32::min_positive floatmin(float32) finfo(np.float32).tiny finfo(np.float32).smallest_normal",
	"0x1p-149":        "flt_true_min smallestnonzerofloat32 finfo(np.float32).smallest_subnormal",
	"0x1p-23":         "flt_epsilon f32::epsilon eps(float32) finfo(np.float32).eps",

	"0x1.fffffffffffffp1023":  "dbl_max maxfloat64 f64::max floatmax(float64)",
	"-0x1.fffffffffffffp1023": "f64::min",
	"0x1p-1022":               "dbl_min f64::min_positive floatmin(float64)",
	"0x1p-1074":               "dbl_true_min smallestnonzerofloat64",
	"0x1p-52":                 "dbl_epsilon f64::epsilon eps(float64)",

	"2147483647":  "int_max int32_max maxint32 i32::max typemax(int32)",
	"-2147483648": "int_min int32_min minint32 i32::min typemin(int32)",
	"4294967295":  "uint_max uint32_max maxuint32 u32::max typemax(uint32)",

	"9223372036854775807":  "llong_max int64_max maxint64 i64::max typemax(int64)",
	"-9223372036854775808": "llong_min int64_min minint64 i64::min typemin(int64)",
	"18446744073709551615": "ullong_max uint64_max maxuint64 u64::max typemax(uint64)",

	pi:           "pi π m_pi",
	"2*" + pi:    ".tau",
	pi + "/2":    "m_pi_2 frac_pi_2",
	pi + "/3":    "frac_pi_3",
	pi + "/4":    "m_pi_4 frac_pi_4",
	pi + "/6":    "frac_pi_6",
	pi + "/8":    "frac_pi_8",
	"1/" + pi:    "m_1_pi frac_1_pi",
	"2/" + pi:    "m_2_pi frac_2_pi",
	euler:        "m_e ℯ .e",
	ln2:          "m_ln2 .ln2 .ln_2",
	ln10:         "m_ln10 .ln10 .ln_10",
	"1/" + ln2:   "m_log2e .log2e .log2_e",
	"1/" + ln10:  "m_log10e .log10e .log10_e",
	sqrt2:        "m_sqrt2 .sqrt2 .sqrt_2",
	sqrt2 + "/2": "m_sqrt1_2 frac_1_sqrt_2",
}

// constants is meanings by name.
var constants = func() map[string]string {
	byName := map[string]string{}
	for meaning, names := range meanings {
		for name := range strings.FieldsSeq(names) {
			byName[name] = meaning
		}
	}
	return byName
}()

// packages are in the order in which they may follow each other.
var packages = []string{"std::", "core::", "f32::consts::", "f64::consts::", "math.", "np.", "numpy."}

func withoutPackage(name string) string {
	for _, prefix := range packages {
		name = strings.TrimPrefix(name, prefix)
	}
	return name
}

// meaningOf returns a constant's value as text, or "" if there is none of that name.
func meaningOf(name string) string {
	bare := withoutPackage(name)
	switch {
	case strings.HasPrefix(name, "."):
		return ""
	case bare != name && constants["."+bare] != "":
		return constants["."+bare]
	}
	return constants[bare]
}

// A literal's type is the width of a float, or one of these.
const untyped, whole = 0, 1

// casts gives the type that a conversion such as float32(1.5) makes.
var casts = map[string]int{"float16": 16, "float32": 32, "float64": 64, "int32": whole, "uint32": whole, "int64": whole, "uint64": whole}

// suffixes gives the type of a literal by its end. Where one ends another, the longer comes first.
var suffixes = []struct {
	text string
	kind int
}{{"f32", 32}, {"f64", 64}, {"f", 32}, {"i32", whole}, {"u32", whole}, {"i64", whole}, {"u64", whole}, {"ull", whole}, {"ll", whole}, {"ul", whole}, {"u", whole}, {"l", untyped}}
