package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/request/sources"
	"everyfloat.example/everyfloat/internal/session/features"
	"everyfloat.example/everyfloat/source"
)

var errNoCandidate = errors.New("--impl is required: name the implementation, as in --impl libm")

// sourceFlags name the two sides.
type sourceFlags struct {
	impl, ref               string   // impl is the last candidate named
	impls                   []string // every --impl
	takesSeveral            bool
	implWithout, refWithout []string
}

// implFlag is --impl. A second one is refused where it would silently replace the first.
type implFlag struct{ *sourceFlags }

func (f implFlag) String() string { return f.impl }
func (f implFlag) Type() string   { return "SRC" }

func (f implFlag) Set(name string) error {
	if len(f.impls) > 0 && !f.takesSeveral {
		return errors.New("this command takes one candidate")
	}
	f.impl, f.impls = name, append(f.impls, name)
	return nil
}

// takeSeveral makes --impl repeatable.
func (f *sourceFlags) takeSeveral(cmd *cobra.Command, usage string) {
	f.takesSeveral, cmd.Flags().Lookup("impl").Usage = true, usage
}

func (f *sourceFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(implFlag{f}, "impl", "the candidate, a `SRC`")
	mustRegister(cmd.RegisterFlagCompletionFunc("impl", completeSources))
	addWithoutTo(cmd, &f.implWithout, "impl-without", "candidate")
}

// addReferenceTo adds --ref, with the given default.
func (f *sourceFlags) addReferenceTo(cmd *cobra.Command, fallback string) {
	cmd.Flags().StringVar(&f.ref, "ref", fallback, "the reference, a `SRC`")
	mustRegister(cmd.RegisterFlagCompletionFunc("ref", completeSources))
	addWithoutTo(cmd, &f.refWithout, "ref-without", "reference")
}

func addWithoutTo(cmd *cobra.Command, names *[]string, flag, side string) {
	cmd.Flags().StringSliceVar(names, flag, nil, "run the "+side+" with these CPU `features` switched off: "+strings.Join(features.Names(), ", "))
	completeWith(cmd, flag, features.Names()...)
}

// sources returns the candidate, and the reference if there is one.
func (f *sourceFlags) sources(impl string) (candidate, reference source.Source, err error) {
	if impl == "" {
		return nil, nil, errNoCandidate
	}
	if f.ref == "" && len(f.refWithout) > 0 {
		return nil, nil, errors.New("--ref-without needs --ref")
	}
	if candidate, err = parseSide(impl, f.implWithout); err == nil && f.ref != "" {
		reference, err = parseSide(f.ref, f.refWithout)
	}
	return candidate, reference, err
}

func parseSide(name string, without []string) (source.Source, error) {
	s, err := sources.Parse(name)
	if err != nil {
		return nil, err
	}
	return sources.Without(s, without)
}
