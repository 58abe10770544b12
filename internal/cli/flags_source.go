package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/sources"
	"everyfloat.example/everyfloat/source"
)

// sourceFlags name the two sides.
type sourceFlags struct {
	impl, ref string
}

func (f *sourceFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.impl, "impl", f.impl, "the candidate, a `SRC`")
	mustRegister(cmd.RegisterFlagCompletionFunc("impl", completeSources))
}

// addReferenceTo adds --ref, with the given default.
func (f *sourceFlags) addReferenceTo(cmd *cobra.Command, fallback string) {
	cmd.Flags().StringVar(&f.ref, "ref", fallback, "the reference, a `SRC`")
	mustRegister(cmd.RegisterFlagCompletionFunc("ref", completeSources))
}

// sources returns the candidate, and the reference if there is one.
func (f *sourceFlags) sources() (candidate, reference source.Source, err error) {
	if f.impl == "" {
		return nil, nil, errors.New("--impl is required: name the implementation, as in --impl libm")
	}
	if candidate, err = sources.Parse(f.impl); err == nil && f.ref != "" {
		reference, err = sources.Parse(f.ref)
	}
	return candidate, reference, err
}
