package vectors

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

var (
	// anyType is what a column of types may hold.
	anyType = words.Pattern(`^(np\.|numpy\.|ml_dtypes\.|torch\.)?((b?float|binary|b?fp?)(8|16|32|64|80|96|128)(_e\dm\d\w*)?|e\dm\d|half|single|double|long ?double|complex\d*)$`)
	// typeNames are those among them of the formats that functions have.
	typeNames = map[suites.Type]string{
		suites.Float32:  "float32 binary32 f32 fp32 single",
		suites.Float16:  "float16 binary16 f16 fp16 half",
		suites.BFloat16: "bfloat16 bf16 bfp16",
		suites.E4M3:     "e4m3 float8_e4m3fn float8 fp8 f8",
		suites.E5M2:     "e5m2 float8_e5m2 float8 fp8 f8",
	}
	// smallName is a part of the name of each function of a small format, and of no hex number.
	smallName = words.Pattern(`(?i)e4m3|e5m2|f16_|([g-wyz_]\w*|\badd)b?f16`)
)

// headBytes is how far into a file a name may be that tells titles from the first cases.
const headBytes = 1 << 14

// isOtherType reports whether a cell names a format that a function neither takes nor gives.
func isOtherType(cell string, spec suites.Spec) bool {
	name := cell[strings.LastIndex(cell, ".")+1:]
	names := func(t suites.Type) bool { return slices.Contains(strings.Fields(typeNames[t]), name) }
	return spec.Args[0] != suites.Float64 && anyType().MatchString(cell) && !names(spec.Args[0]) && !names(spec.Result)
}

// formatOf returns the small format that a function takes or gives, or else float32.
func formatOf(suite *suites.Suite) suites.Type {
	return cmp.Or(session.SmallType(suite.Spec()), suites.Float32)
}

// isShortFloat reports whether a type is float32 or a small format. A file may hold values that are too wide for those.
func isShortFloat(t suites.Type) bool { return t == suites.Float32 || number.Of(t).IsSmall() }

// mayBeSmall reports whether the first cases could be for a small format. Only then are words such as 3c00 and a1 bits.
func (p *parser) mayBeSmall(text string) bool {
	if p.asked != nil {
		return formatOf(p.asked) != suites.Float32
	}
	if p.askedType != "" {
		return p.askedType != suites.Float32
	}
	return smallName().MatchString(filepath.Base(p.name) + "\n" + text[:min(len(text), headBytes)])
}
