package cli

import (
	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/vectors/export"
)

// exportFlag is --export.
type exportFlag struct{ path string }

func (f *exportFlag) addTo(cmd *cobra.Command, howMany string) {
	cmd.Flags().StringVar(&f.path, "export", "", "write the worst cases and their expected results to `FILE`, which ends in .csv, .tst, .wc, .c, .h or .go ("+howMany+")")
}

// file returns nil if the flag was not given.
func (f *exportFlag) file(cmd *cobra.Command) (*export.File, error) {
	if !cmd.Flags().Changed("export") {
		return nil, nil
	}
	return export.New(f.path)
}
