package compile

import (
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/suites"
)

// A prototype is the types that a function is called with.
type prototype struct {
	spec       suites.Spec
	convention session.Convention // of its small floats, if it has any
}

// A spelling is a type's name in each language. C's is as nm spells it.
type spelling struct{ c, rust string }

var spellings = map[suites.Type]spelling{
	suites.Float32: {"float", "f32"}, suites.Float64: {"double", "f64"},
	suites.Int32: {"int", "i32"}, suites.Uint32: {"unsigned int", "u32"}, suites.Fixed: {"int", "i32"},
	suites.Int64: {"long long", "i64"}, suites.Uint64: {"unsigned long long", "u64"}, suites.Long: {"long", "core::ffi::c_long"},
	suites.Void: {"void", "()"}, suites.Float16: {"_Float16", "f16"}, suites.BFloat16: {c: "__bf16"},
	"uint16": {"unsigned short", "u16"}, "uint8": {"unsigned char", "u8"},
}

// passed returns the type in which a value travels. C has no usual type for fp8.
func (p prototype) passed(t suites.Type) suites.Type {
	switch {
	case !session.IsSmall(t):
	case number.Of(t).Bits == 8:
		return "uint8"
	case p.convention == session.AsBits:
		return "uint16"
	}
	return t
}

func (p prototype) spell(t suites.Type) spelling { return spellings[p.passed(t)] }

func (p prototype) cParams() string {
	var params []string
	for _, t := range p.spec.Args {
		params = append(params, p.spell(t).c)
	}
	for _, t := range session.CallOf(p.spec).Written {
		params = append(params, p.spell(t).c+"*")
	}
	return "(" + strings.Join(params, ", ") + ")"
}

func (p prototype) cResult() string { return p.spell(session.CallOf(p.spec).Returns).c }

// conventions returns those to look for a function under.
func conventions(spec suites.Spec, stated session.Convention) []session.Convention {
	switch small := session.SmallType(spec); {
	case small == "":
		return []session.Convention{""}
	case number.Of(small).Bits == 8:
		return []session.Convention{session.AsBits}
	case stated != "":
		return []session.Convention{stated}
	}
	return []session.Convention{session.AsFloat, session.AsBits}
}

// settleConvention takes the convention from the function's own types, where it was found by its name alone. If those
// are not known it leaves none, and the worker asks the user for one.
func (p *program) settleConvention(tried []session.Convention) {
	switch {
	case len(tried) == 1 || p.isTypeChecked():
	case p.Signature != nil:
		p.convention = p.Signature.convention()
	default:
		p.convention = ""
	}
}
