package vectors

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// foreignFunctions are real ones, of C, POSIX, IEEE 754 and common libraries, that have no suite. They are skipped however
// near they come to a name that has one.
var foreignFunctions = strings.Fields(`
	sincospi jn yn i0 i1 gamma lgammal_r digamma erfinv erfcinv erfcx pow10 logp1
	sind cosd tand sec csc cot sinc scalb scalbln significand
	llogb fromfp ufromfp drem nexttoward
	fminmag fmaxmag fminimum_num fmaximum_num fminimum_mag fmaximum_mag fminimum_mag_num fmaximum_mag_num
	isnan isinf isfinite isnormal signbit fpclassify cabs carg creal cimag conj cproj rred
	logaddexp logaddexp2 deg2rad rad2deg square spacing silu gelu relu elu mish sign rand norm`)

var (
	// testFloatFunction is any of TestFloat's, most of which are for other types.
	testFloatFunction = words.Pattern(`^((bf16|f16|f64|f128|extf80|u?i64)_\w+|(f32|u?i32)_(to_(bf16|f16|f64|f128|extf80|u?i32|u?i64)(_r_minmag)?|(eq|le|lt)(_\w+)?))$`)
	// typeSuffix is how C names a function's type, as in sinl and sinf128.
	typeSuffix = words.Pattern(`(l|f|[fd](16|32|64|128)x?)$`)
)

// isForeign reports whether a name that has no suite is that of a real function.
func (p *parser) isForeign(name string) bool {
	foreign, seen := p.foreign[name]
	if !seen {
		foreign = testFloatFunction().MatchString(name) || p.isForeignInC(name)
		p.foreign[name] = foreign
	}
	return foreign
}

func (p *parser) isForeignInC(name string) bool {
	bare := typeSuffix().ReplaceAllString(name, "")
	// Arm tests each result of a function by its own name, as in sincospif_sinf.
	first, _, _ := strings.Cut(name, "_")
	for _, stem := range []string{name, bare, first, typeSuffix().ReplaceAllString(first, "")} {
		if slices.Contains(foreignFunctions, stem) {
			return true
		}
	}
	isOurs := func(stem string) bool {
		suite := p.lookup(stem)
		return suite != nil && session.BareName(suite.Spec().CName()) == stem
	}
	isComplex := func(stem string) bool { return strings.HasPrefix(stem, "c") && isOurs(stem[1:]) }
	return isOurs(bare) || first != name && isOurs(first) && len(p.lookup(first).Parts()) > 1 || isComplex(name) || isComplex(bare)
}

// isSlip reports whether a name is within two letters of a function's, so that its cases were probably meant to be run.
func (p *parser) isSlip(name string) bool {
	slip, seen := p.slips[name]
	if !seen {
		slip = name == "" || slices.ContainsFunc(suites.All(), func(s *suites.Suite) bool {
			return slices.ContainsFunc([]string{s.Name(), s.Spec().CName()}, func(ours string) bool {
				return min(levenshtein.ComputeDistance(name, ours), levenshtein.ComputeDistance(name+"f", ours)) <= 2
			})
		})
		p.slips[name] = slip
	}
	return slip
}

// lacks returns the reason to skip a line for a function that has no suite, and keeps its name for a note.
func (p *parser) lacks(name string) error {
	const mostNamed = 20
	if len(p.lacked) < mostNamed && !slices.Contains(p.lacked, name) {
		p.lacked = append(p.lacked, name)
	}
	return skipUnknown
}
