package compile

import (
	"debug/dwarf"
	"debug/elf"
	"debug/pe"
	"fmt"
	"os"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// A signature is a function's types as the compiler recorded them, with the result first.
type signature []valueType

type valueType struct {
	Name string // as in the source
	// Kind is a float such as "float32", "integer" of 32 bits, "wide" of 64, "uint16", "uint8", a pointer such as "*float32",
	// "vector", "predicate", or "".
	Kind string
	Size int64 // of a vector, in bytes; not above 0 if the CPU chooses
}

// readSignature returns nil if a program's debugging information does not describe a function.
func readSignature(program, symbol string) *signature {
	var data *dwarf.Data
	if file, err := elf.Open(program); err == nil {
		defer file.Close()
		data, _ = file.DWARF()
	} else if file, err := pe.Open(program); err == nil {
		defer file.Close()
		data, _ = file.DWARF()
	}
	if data == nil {
		return nil
	}
	for r := data.Reader(); ; {
		entry, err := r.Next()
		if entry == nil || err != nil {
			return nil
		}
		if entry.Tag != dwarf.TagSubprogram {
			continue
		}
		// Another file's declaration of a C function may be wrong. In C++ the types are part of the symbol.
		label, mangled := entry.Val(dwarf.AttrLinkageName).(string)
		if !mangled && entry.Val(dwarf.AttrDeclaration) == nil {
			label, _ = entry.Val(dwarf.AttrName).(string)
		}
		if label == symbol {
			return signatureAt(data, r, entry)
		}
		r.SkipChildren()
	}
}

func signatureAt(data *dwarf.Data, r *dwarf.Reader, function *dwarf.Entry) *signature {
	entries := []*dwarf.Entry{function}
	for function.Children {
		entry, err := r.Next()
		if entry == nil || err != nil || entry.Tag == 0 {
			break
		}
		if r.SkipChildren(); entry.Tag == dwarf.TagFormalParameter {
			entries = append(entries, entry)
		}
	}
	var s signature
	for _, entry := range entries {
		var t dwarf.Type = &dwarf.VoidType{}
		if at, ok := entry.Val(dwarf.AttrType).(dwarf.Offset); ok {
			var err error
			if t, err = data.Type(at); err != nil {
				return nil
			}
		}
		s = append(s, describeType(t))
	}
	if len(s) == 1 && s[0].Kind == "" { // an assembler, or -g1, names a function and no more
		return nil
	}
	return &s
}

// Rust's vectors are structs.
var rustVector = words.Pattern(`^(__m\d+i?|(float|u?int)32x4_t)$`)

func describeType(t dwarf.Type) valueType {
	v := valueType{Name: strings.TrimPrefix(t.String(), "const ")}
	for {
		switch u := t.(type) {
		case *dwarf.TypedefType:
			t = u.Type
			continue
		case *dwarf.QualType:
			t = u.Type
			continue
		case *dwarf.FloatType:
			if v.Kind = fmt.Sprint("float", 8*u.Size()); strings.Contains(u.Name, "bf") {
				v.Kind = "b" + v.Kind
			}
		case *dwarf.IntType: // a shorter one could be taken to come with its sign extended
			v.Kind = map[int64]string{4: "integer", 8: "wide"}[t.Size()]
		case *dwarf.UintType, *dwarf.UcharType:
			v.Kind = map[int64]string{1: "uint8", 2: "uint16", 4: "integer", 8: "wide"}[t.Size()]
		case *dwarf.PtrType:
			to := describeType(u.Type)
			v.Name, v.Kind = to.Name+"*", "*"+to.Kind
		case *dwarf.ArrayType: // no other array is passed by value
			if u.Count <= 0 && u.Type.Size() == 1 {
				v.Kind = "predicate"
			} else if u.Type.Size() == 4 {
				v.Kind, v.Size = "vector", u.Count*u.Type.Size()
			}
		case *dwarf.StructType:
			if rustVector().MatchString(u.StructName) {
				v.Name, v.Kind, v.Size = u.StructName, "vector", u.Size()
			}
		}
		return v
	}
}

func (s *signature) convention() session.Convention {
	if slices.ContainsFunc(*s, func(v valueType) bool { return v.Kind == "uint16" }) {
		return session.AsBits
	}
	return session.AsFloat
}

// isTypeChecked reports whether a compiler has checked the function's types, in taking its address.
func (f function) isTypeChecked() bool { return !f.isLinkedByLabel() && f.unit.language != c }

// checkRegisters refuses a function that was compiled to take its vectors in memory. The worker passes them in registers.
func (p *program) checkRegisters() error {
	u, set := p.unit, map[string]string{"8": "AVX", "16": "AVX512F"}[p.name.lanes]
	choosesItself := slices.Contains(u.Words, "target") || slices.Contains(u.Words, "__target__")
	if set == "" || u.language != c && u.language != cpp || isAssembly(u.file) || choosesItself {
		return nil
	}
	t := p.tools[u.language]
	macros, _, err := p.run(t.command, t.flags, []string{"-w", "-dM", "-E", "-x", dialect(u.language), os.DevNull})
	if err == nil && !strings.Contains(macros, " __"+set+"__ ") {
		err = fmt.Errorf("%s passes vectors of %s in memory; add -m%s to %s", u.file, p.name.lanes, strings.ToLower(set), u.flags)
	}
	return err
}

// kindOf returns the Kind of a type, in a worker that has opened.
func kindOf(t suites.Type, info session.Info) string {
	switch {
	case t == suites.Void:
		return ""
	case t == suites.Int64 || t == suites.Uint64 || t == suites.Long && !info.HasNarrowLong():
		return "wide"
	case t == suites.Int32 || t == suites.Uint32 || t == suites.Fixed || t == suites.Long:
		return "integer"
	}
	return string(t)
}

// check refuses a function whose types are known, and are not those that the worker calls it with.
func (s *signature) check(n name, p prototype, info session.Info) error {
	if s == nil {
		return nil
	}
	call, lanes := session.CallOf(p.spec), info.Lanes
	got, want := *s, []string{kindOf(p.passed(call.Returns), info)}
	for _, t := range p.spec.Args {
		want = append(want, kindOf(p.passed(t), info))
	}
	for _, t := range call.Written {
		want = append(want, "*"+kindOf(p.passed(t), info))
	}
	if last := len(got) - 1; lanes > 1 && last > 0 && got[last].Kind == "predicate" {
		got = got[:last]
	}
	if slices.EqualFunc(got, want, func(v valueType, kind string) bool {
		if lanes > 1 {
			return v.Kind == "vector" && (v.Size == int64(4*lanes) && n.lanes != "sve" || v.Size <= 0 && n.lanes != "4")
		}
		return v.Kind == kind
	}) {
		return nil
	}
	var gotNames []string
	for _, v := range *s {
		gotNames = append(gotNames, v.Name)
	}
	err := fmt.Errorf("%s is %s (%s), and %s needs %s %s", n.path, gotNames[0], strings.Join(gotNames[1:], ", "), p.spec.CName(), p.cResult(), p.cParams())
	if small := session.SmallType(p.spec); p.passed(small) == small && small != "" {
		err = fmt.Errorf("%w, or the same with uint16_t", err)
	}
	if lanes > 1 {
		err = fmt.Errorf("%w in vectors of %d", err, lanes)
	}
	if result := got[0]; result.Kind == "vector" && len(got) >= len(want) {
		if (name{n.path, "sve"}) != n && result.Size <= 0 {
			err = fmt.Errorf("%w; write %s/sve", err, n.path)
		} else if result.Size >= 16 && n.lanes != fmt.Sprint(result.Size/4) {
			err = fmt.Errorf("%w; write %s/%d", err, n.path, result.Size/4)
		}
	}
	return err
}
