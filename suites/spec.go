package suites

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

// Spec identifies a suite in recordings and results: the function, and how an index becomes its arguments.
type Spec struct {
	Function string `json:"function"`
	Args     []Type `json:"args"`
	Result   Type   `json:"result"`

	// Results is set if a call gives more than 32 bits: what it returns, and then what it writes through pointers that
	// follow its arguments. Part counts through these in steps of 32 bits, low half first, to the one that is checked.
	Results []Type `json:"results,omitempty"`
	Part    int    `json:"part,omitempty"`

	Mapping string `json:"mapping"` // "bits" when the one argument is the index
	Version int    `json:"mapping_version"`
	Size    uint64 `json:"size"`
	Seed    uint64 `json:"seed,omitempty"`
	// Values is what else the mapping needs, such as the arguments that are held fixed.
	Values []string `json:"values,omitempty"`
	// Sampled says that the indexes stand for a chosen part of the function's inputs, not all of them.
	Sampled bool `json:"sampled,omitempty"`
	// About says in words which inputs the indexes stand for. It is empty for "bits".
	About string `json:"about,omitempty"`

	Own    bool           `json:"own,omitempty"`    // a user's own function
	Ranges []ranges.Range `json:"ranges,omitempty"` // the ranges that its user declared, or that were found from its formula
	// Formula gives the true value of a user's own function, if it is not empty.
	Formula string `json:"formula,omitempty"`
}

const (
	mappingBits = "bits"
	mappingList = "list"

	// maxList bounds a list, which travels with its results.
	maxList = 1 << 20
)

// bitsSpec is the spec of a function of one argument of up to 32 bits.
func bitsSpec(name string, arg, result Type) Spec {
	return Spec{Function: name, Args: []Type{arg}, Result: result, Mapping: mappingBits, Version: 1, Size: 1 << arg.format().Bits}
}

// IndexIsArgument reports whether the function has one argument whose bits are the index.
func (s Spec) IndexIsArgument() bool { return s.Mapping == mappingBits }

// SameInputs reports whether an index means the same call under both specs.
func (s Spec) SameInputs(t Spec) bool {
	s.Ranges, t.Ranges, s.About, t.About = nil, nil, "", ""
	s.Formula, t.Formula = strings.ReplaceAll(s.Formula, " ", ""), strings.ReplaceAll(t.Formula, " ", "")
	return reflect.DeepEqual(s, t)
}

func (s Spec) String() string {
	if s.Formula != "" {
		s.Function += "(x) = " + s.Formula
	}
	if s.Own && len(s.Args) == 1 && (s.Args[0].format().IsSmall() || s.Result.format().IsSmall()) {
		s.Function += fmt.Sprintf(" from %s to %s", s.Args[0], s.Result)
	}
	if s.About == "" {
		return s.Function
	}
	return fmt.Sprintf("%s (%s)", s.Function, s.About)
}

// remappers rebuild a suite with another mapping from the one that Lookup returns.
var remappers = map[string]func(base *Suite, spec Spec) (*Suite, error){}

func init() {
	remappers[mappingList] = func(base *Suite, spec Spec) (*Suite, error) { return base.List(spec.Values...) }
}

// FromSpec returns the suite that spec identifies.
func FromSpec(spec Spec) (*Suite, error) {
	s, err := baseOf(spec)
	if err != nil {
		return nil, err
	}
	if remap := remappers[spec.Mapping]; remap != nil && !s.spec.SameInputs(spec) {
		if s, err = remap(s, spec); err != nil {
			return nil, err
		}
	}
	if !s.spec.SameInputs(spec) {
		return nil, fmt.Errorf("the inputs of %s are mapped by %q version %d, which this release does not know; upgrade everyfloat",
			spec.Function, spec.Mapping, spec.Version)
	}
	return s, nil
}

func baseOf(spec Spec) (*Suite, error) {
	if spec.Formula != "" {
		return FormulaIn(spec.Result, spec.Function, spec.Formula, spec.Ranges...)
	}
	if spec.Own && len(spec.Args) == 1 {
		return Own(spec.Function, spec.Args[0], spec.Result, spec.Ranges...)
	}
	return Lookup(spec.Function)
}

// List returns the suite whose indexes count through the given inputs. Each is its arguments joined by commas, in any
// form that [Type.Parse] reads.
func (s *Suite) List(inputs ...string) (*Suite, error) {
	if s.parts != nil {
		return s.eachPart(func(part *Suite) (*Suite, error) { return part.List(inputs...) })
	}
	if len(inputs) == 0 || len(inputs) > maxList {
		return nil, fmt.Errorf("a list holds from 1 to %d inputs, not %d", maxList, len(inputs))
	}
	list := make([]block.Args, len(inputs))
	for i, input := range inputs {
		values := strings.Split(input, ",")
		if len(values) != len(s.spec.Args) {
			return nil, fmt.Errorf("input %q has %s, but %s takes %d, joined by commas",
				strings.TrimSpace(input), words.Plural(uint64(len(values)), "argument"), s.Name(), len(s.spec.Args))
		}
		for j, word := range values {
			var err error
			if list[i][j], err = s.spec.Args[j].Parse(word); err != nil {
				return nil, err
			}
		}
	}
	listed := s.remapped(mappingList, uint64(len(list)), func(index uint64) block.Args { return list[index] })
	listed.spec.Sampled, listed.spec.About = true, "listed inputs"
	listed.ranges = []ranges.Range{{Name: "listed", Set: ranges.Span(0, listed.Size())}}
	for i := range list {
		hex, _ := listed.Input(uint64(i))
		listed.spec.Values = append(listed.spec.Values, hex)
	}
	return listed, nil
}

// remapped returns the same function under another mapping, without all that depended on the old one.
func (s *Suite) remapped(mapping string, size uint64, args func(uint64) block.Args) *Suite {
	other := &Suite{
		spec: Spec{
			Function: s.Name(), Args: slices.Clone(s.spec.Args), Result: s.spec.Result, Results: s.spec.Results, Part: s.spec.Part,
			Mapping: mapping, Version: 1, Size: size, Own: s.spec.Own, Formula: s.spec.Formula,
		},
		op: s.op, about: s.about, goFunc: s.goFunc, value: s.value, allows: s.allows, showArg: s.showArg, showResult: s.showResult,
	}
	f := *sealed.Of(s)
	f.Args, f.FillArgs = args, nil
	*sealed.Of(other) = f
	return other
}
