package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// suiteFlags say what FUNC is, beyond its name.
type suiteFlags struct {
	own      string
	declared []string
}

func (f *suiteFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.own, "own", "", "FUNC is your own function, with no oracle; --own=`ARG:RESULT` gives its types: float32, int32, uint32 or fixed16.16")
	flags.Lookup("own").NoOptDefVal = "float32:float32"
	flags.StringArrayVar(&f.declared, "define-range", nil, "name a range of your own function, as `NAME=R`; repeatable")
}

func (f *suiteFlags) suite(name string) (*suites.Suite, error) {
	if f.own != "" {
		return f.ownSuite(name)
	}
	if len(f.declared) > 0 {
		return nil, errors.New("--define-range needs --own")
	}
	suite, err := suites.Lookup(name)
	if err != nil {
		return nil, fmt.Errorf("%w (everyfloat list shows the functions; --own is for one of yours)", err)
	}
	return suite, nil
}

func (f *suiteFlags) ownSuite(name string) (*suites.Suite, error) {
	arg, result, ok := strings.Cut(f.own, ":")
	if !ok {
		result = arg
	}
	plain, err := suites.Own(name, suites.Type(arg), suites.Type(result))
	if err != nil {
		return nil, err
	}
	var declared []ranges.Range
	for _, definition := range f.declared {
		rangeName, text, ok := strings.Cut(definition, "=")
		if !ok {
			return nil, fmt.Errorf("--define-range %q must be NAME=R", definition)
		}
		set, err := plain.ParseRange(text)
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(declared, func(r ranges.Range) bool { return r.Name == rangeName }); at >= 0 {
			declared[at].Set = declared[at].Set.Union(set)
		} else {
			declared = append(declared, ranges.Range{Name: rangeName, Set: set})
		}
	}
	return suites.Own(name, suites.Type(arg), suites.Type(result), declared...)
}
