package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

// suiteFlags say what FUNC is, beyond its name.
type suiteFlags struct {
	own      string
	declared []string
	fixed    []string
	samples  number
	seed     number
}

// number is a flag that may be left out, and may be written as a power of two.
type number struct {
	text  string
	value uint64
}

func (n *number) String() string { return n.text }
func (n *number) Type() string   { return "N" }

func (n *number) Set(text string) (err error) {
	exponent, isPower := strings.CutPrefix(text, "2^")
	if n.value, err = strconv.ParseUint(exponent, 10, 64); err != nil || isPower && n.value > 63 {
		return errors.New("write a whole number under 2^64, in digits or as a power such as 2^30")
	}
	if isPower {
		n.value = 1 << n.value
	}
	n.text = strconv.FormatUint(n.value, 10)
	return nil
}

func (f *suiteFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.own, "own", "", "FUNC is your own function, with no oracle; --own=`ARG:RESULT` gives its types: float32, int32, uint32 or fixed16.16")
	flags.Lookup("own").NoOptDefVal = "float32:float32"
	flags.StringArrayVar(&f.declared, "define-range", nil, "name a range of your own function, as `NAME=R`; repeatable")
	flags.StringArrayVar(&f.fixed, "fix", nil, "hold an argument fixed, as `NAME=VALUE` such as y=2.4, and run every value of the one left; repeatable")
	flags.Var(&f.samples, "samples", "for several arguments: how many inputs the seeded stream has, up to 2^40 (default 2^26)")
	flags.Var(&f.seed, "seed", "for several arguments: the stream's seed (default 0)")
}

// suite returns the function under the plan that the flags choose.
func (f *suiteFlags) suite(name string) (*suites.Suite, error) {
	suite, err := f.function(name)
	switch sampled := f.samples.text != "" || f.seed.text != ""; {
	case err != nil:
	case sampled && len(f.fixed) > 0:
		return nil, errors.New("--fix runs every value of one argument, so it cannot go with --samples or --seed")
	case len(f.fixed) > 0:
		if suite, err = suite.Fix(strings.Split(strings.Join(f.fixed, ","), ",")...); err != nil {
			err = fmt.Errorf("--fix: %w", err)
		}
	case f.samples.text != "":
		suite, err = suite.Sample(f.samples.value, f.seed.value)
	case sampled:
		suite, err = suite.Sample(suites.DefaultSamples, f.seed.value)
	}
	if errors.Is(err, suites.ErrArguments) {
		return nil, notApplicable{err}
	}
	return suite, err
}

func (f *suiteFlags) function(name string) (*suites.Suite, error) {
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
