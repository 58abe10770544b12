package emit

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

var identifier = words.Pattern(`^[A-Za-z][A-Za-z0-9_]{0,62}$`)

// oneOf returns a pattern that matches any of the patterns in a list.
func oneOf(list string) string { return "(" + strings.Join(strings.Fields(list), "|") + ")" }

// usedInGo has the imports of both files, and the variables of the test, which would hide the function from it.
var usedInGo = strings.Fields("init main math binary crc32 os testing t everything inputs want digest results in")

func checkGoNames(pkg, name string) error {
	for _, id := range []string{pkg, name} {
		if !identifier().MatchString(id) || token.IsKeyword(id) {
			return fmt.Errorf("%q is not a name that Go allows; use a letter followed by letters, digits or underscores, and no keyword", id)
		}
	}
	switch {
	case pkg == "documentation":
		return fmt.Errorf("the go command ignores a package named %q; give another --package", pkg)
	case types.Universe.Lookup(name) != nil || slices.Contains(usedInGo, name):
		return fmt.Errorf("%q already has a meaning in Go, or in the emitted code or its test; choose another name", name)
	}
	return nil
}

// What C and the emitted file's headers define, as patterns. A test compares them with the headers of glibc, musl and mingw.
const (
	cKeywords = `alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern false float for
		goto if inline int long main nullptr register restrict return short signed sizeof static static_assert struct switch
		thread_local true typedef typeof typeof_unqual union unsigned void volatile while i386 linux unix`
	// With the suffix f these have the type of the emitted function, which may then take their place.
	cUnary = `a?(cos|sin|tan)(h|pi)? cbrt ceil erfc? exp(2|10)?(m1)? fabs floor [lt]?gamma [jy][01] log(2|10)?(p1)? log1p logb nearbyint
		next(up|down) rint round(even)? r?sqrt significand trunc`
	cOtherMath = `atan2(pi)? canonicalize compoundn copysign drem [fd](add|sub|mul|div|sqrt|fma) fdim finite fma
		f(max|min)(mag|imum(_mag)?(_num)?)? fmod frexp u?fromfpx? [gs]etpayload(sig)? hypot [il]logb isinf isnan [jy]n ldexp ll?(rint|round)
		modf nan nextafter nexttoward pow[nr]? remainder remquo rootn scalb(l?n)? sincos totalorder(mag)?
		f(32|64)x?(add|sub|mul|div|sqrt|fma) cabs`
	cFunctions = `fpclassify is(canonical|eqsig|finite|normal|signaling|subnormal|unordered|zero|lessgreater|(less|greater)(equal)?) signbit
		signgam math_errhandling l?gamma\w*_r
		basename bcmp bcopy (explicit_)?bzero ffsl?l? r?index stpn?cpy sig(abbrev|descr)_np
		(raw)?mem(c?cpy|r?chr|i?cmp|frob|mem|move|pcpy|set)(_s|_explicit)?
		(str|wcs)(n?(cat|cpy|i?cmp|casecmp|len|set|dupa?)|l(cat|cpy)|(case)?str|r?chr|chrnul|i?coll|c?spn|error|fry|lwr|pbrk|rev|sep|signal|tok|upr|verscmp|wcs|xfrm)(_[lrs])?
		strerror(desc|name)_np`
	cTypesAndMacros = `(u?int(_least|_fast)?(8|16|32|64|max|ptr)|s?size|rsize|ptrdiff|wchar|wint|wctype|float|double|locale|errno|time)_t
		(FLT|DBL|LDBL|DEC\d*|DECIMAL|FP|M|MATH|HUGE|U?INT(8|16|32|64|MAX|PTR)?|PTRDIFF|SIG_ATOMIC|SIZE|WCHAR|WINT|MINGW)_[A-Z0-9][A-Z0-9_]*(l|f|f\d+x?)?
		INFINITY S?NAN(F|L|F\d+X?)? NULL MAXFLOAT HUGE`
	cOnWindows = `l?abs atof chgsign errno fpclass fpreset matherr max_align_t offsetof strcmpi p?thread(loc|mbc)info va_list
		CW_DEFAULT DOMAIN DUMMY(STRUCT|UNION)NAME\d? EDOM ERANGE (LP)?LC_ID MCW_PC (OVER|UNDER)FLOW PC_\d+ [PT]LOSS SING UNALIGNED
		USE___UUIDOF WIN(32|64|NT)`
)

var usedInC = words.Pattern("^(" + oneOf(cKeywords+" "+cFunctions+" "+cTypesAndMacros+" "+cOnWindows) + "|" +
	oneOf(cUnary) + `(l|f(16|64|128)x?|f32x?)?|` + oneOf(cOtherMath) + `(l|f|f(16|32|64|128)x?)?)$`)

// usedByFenv has what errno.h and fenv.h define or reserve. Only some files include them.
var usedByFenv = words.Pattern(`^(E[A-Z0-9]{2,}\w*|FE_\w+|fe\w*(except|exceptflag|round|env|mode)|f(env|except|emode)_t|error_t|` +
	`program_invocation\w*|STRUNCATE)$`)

var libraryFunction = words.Pattern("^" + oneOf(cUnary) + "f$")

func reservedInC(name string) bool {
	return usedInC().MatchString(name) || usedByFenv().MatchString(name) || libraryFunction().MatchString(name)
}

func reservedInGo(name string) bool { return types.Universe.Lookup(name) != nil || name == "math" }

func checkCName(name string) error {
	switch {
	case !identifier().MatchString(name):
		return fmt.Errorf("%q is not a name that C allows; use a letter followed by letters, digits or underscores", name)
	case usedInC().MatchString(name):
		return errTakenInC(name)
	}
	return nil
}

func errTakenInC(name string) error {
	return fmt.Errorf("%q already has a meaning in C or its headers; choose another name", name)
}

// namespace gives out names that mean nothing else.
type namespace struct {
	reserved func(name string) bool
	taken    map[string]bool
}

// inner returns the namespace of a function's variables, which hide no name of the file.
func (s *namespace) inner() *namespace { return &namespace{s.reserved, maps.Clone(s.taken)} }

// claim returns the wanted name, or the nearest that is free.
func (s *namespace) claim(wanted string) string {
	name := wanted
	for i := 2; s.taken[name]; i++ {
		name = fmt.Sprintf("%s_%d", wanted, i)
	}
	if s.reserved(name) {
		return s.claim("my_" + wanted) // a suffix would not do, since families of names are reserved by how they begin
	}
	s.taken[name] = true
	return name
}
