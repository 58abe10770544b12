package cli

import (
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/vectors/eval"
)

func newEval() *cobra.Command {
	var flags requestFlags
	var format string
	cmd := &cobra.Command{
		Use:   "eval FUNC INPUT...",
		Short: "Show the outputs for a few inputs, beside the true value",
		Long: `Eval shows what a source returns for each input in each rounding mode, beside the true value. It
gives no verdict.

An INPUT is a number such as 0.5, 0x1.8p3f, FLT_MIN or pi/2, or its bits as 8 hex digits (4 in a
16-bit format, 2 in fp8). Join the arguments of a function such as powf with commas. With --fix,
give only the argument that is not fixed.`,
		Example: `  everyfloat eval asinf 0.5 -1 3f7fffff
  everyfloat eval asinf 0x1.00c7ccp-1 --impl libm
  everyfloat eval powf 2,0.5 --impl libm`,
		Args: needs(2, -1, "a function and at least one input"),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, plan, err := flags.planWithNotes(cmd, args[0])
			if err != nil {
				return err
			}
			var all []eval.Evaluation
			for _, input := range args[1:] {
				e, err := eval.Input(cmd.Context(), plan, input, len(r.Fixed) > 0)
				if err != nil {
					return err
				}
				all = append(all, e...)
			}
			return printAs(cmd, format, all, func(w io.Writer) error { return eval.WriteText(w, plan, all) })
		},
	}
	flags.Take("impl").Default = "exact"
	flags.addTo(cmd)
	flags.add(cmd, "tininess")
	addTextOrJSON(cmd, &format)
	return cmd
}

var negativeDigits = regexp.MustCompile(`^-\.?\d`)

// isNegativeNumber reports whether an argument starts with one, such as -pi/2, or with a mistyped one, such as -1x.
func isNegativeNumber(arg string) bool {
	first, _, _ := strings.Cut(arg, ",")
	_, err := number.Float64.Read(first, number.NoBits)
	return strings.HasPrefix(arg, "-") && err == nil || negativeDigits.MatchString(arg)
}
