package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/recording/rawdump"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
)

func newDump() *cobra.Command {
	var flags requestFlags
	var output string
	cmd := &cobra.Command{
		Use:   "dump FUNC --impl SRC -o FILE",
		Short: "Write raw little-endian outputs, with no header",
		Long: `Dump writes a function's outputs in one rounding mode, in the order of the inputs, with no header.
An output takes 4 bytes, or 2 in a 16-bit format and 1 in fp8. A recording is far smaller, so use
record unless another program must read the file.

To use the dump as the source file:FILE, name it FUNC-LO-HI-LABEL.dat, which says what it covers.`,
		Example: `  everyfloat dump asinf --impl libm --range core -o asinf-38800000-3f800000-glibc.dat
  everyfloat dump asinf --impl libm --mode up --range 0.5..1 -o - | sha256sum`,
		Args: needs(1, 1, "the name of one function"),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, plan, err := flags.plan(cmd, args[0])
			if err != nil {
				return err
			}
			if plan.Modes == nil {
				plan.Modes = []ranges.Mode{ranges.Nearest}
			}
			if plan.Ranges == nil {
				plan.Ranges = ranges.Span(0, plan.Suite.Size())
			}
			if function, named, err := rawdump.ParseName(output); err != nil {
				return err
			} else if function != "" && !slices.Equal(plan.Ranges, ranges.NewSet(named)) {
				return fmt.Errorf("the name %s says %s, but the dump would hold %s; change the name or --range", output, named, plan.Ranges)
			}
			return writeOutput(cmd, output, plan, runner.Dump)
		},
	}
	flags.Take("mode").Usage = "run in this rounding `MODE`: nearest, zero, up or down (default: nearest)"
	flags.addTo(cmd)
	flags.add(cmd, rangeOptions...)
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the outputs to `FILE`; - is standard output")
	return cmd
}
