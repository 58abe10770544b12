package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata/shipped"
	"everyfloat.example/everyfloat/suites"
)

type listedFunction struct {
	suites.Spec
	Description string          `json:"description"`
	Symmetry    suites.Symmetry `json:"symmetry,omitempty"`
	Ranges      []ranges.Range  `json:"ranges"`
	Shipped     []string        `json:"shipped"`
	Parts       []string        `json:"parts,omitempty"`
}

func newList() *cobra.Command {
	var format string
	var devices bool
	var flags requestFlags
	cmd := &cobra.Command{
		Use:   "list [FUNC]",
		Short: "List the functions, one function's ranges, or the OpenCL devices",
		Long: `List shows the functions that everyfloat knows, with their ranges and the shipped recordings that
have them. With FUNC it shows that function's ranges, which --range can name.`,
		Example: `  everyfloat list
  everyfloat list asinf
  everyfloat list powf --fix y=2.4
  everyfloat list --type float16
  everyfloat list --devices`,
		Args:              needs(0, 1, "at most the name of one function"),
		ValidArgsFunction: completeFunctions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if devices {
				return listDevices(cmd, args, format)
			}
			r, err := flags.Request()
			if err != nil {
				return err
			}
			if len(args) == 1 {
				s, err := r.Suite(args[0])
				if err != nil {
					return err
				}
				f := describeFunction(s)
				return printAs(cmd, format, f, f.writeText)
			}
			var all []listedFunction
			for _, name := range request.FunctionNames(r.Type) {
				s, err := suites.Lookup(name)
				if err != nil {
					return err
				}
				all = append(all, describeFunction(s))
			}
			return printAs(cmd, format, all, func(w io.Writer) error { return writeFunctions(w, all) })
		},
	}
	flags.add(cmd, functionOptions...)
	cmd.Flags().BoolVar(&devices, "devices", false, "list the OpenCL devices that opencl:DEVICE can name")
	addTextOrJSON(cmd, &format)
	return cmd
}

func describeFunction(s *suites.Suite) listedFunction {
	references := slices.DeleteFunc(shipped.Names(), func(name string) bool { return !slices.Contains(shipped.Functions(name), s.Name()) })
	f := listedFunction{s.Spec(), s.About(), s.Symmetry(), s.Ranges(), references, nil}
	for _, part := range s.Parts() {
		if part != s {
			f.Parts = append(f.Parts, part.Name())
		}
	}
	return f
}

func writeFunctions(w io.Writer, all []listedFunction) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "function\twhat\tranges\tshipped")
	for _, f := range all {
		var names []string
		for _, r := range f.Ranges {
			names = append(names, r.Name)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", f.Function, f.Description, strings.Join(names, " "), strings.Join(f.Shipped, " "))
	}
	return table.Flush()
}

func (f listedFunction) writeText(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s: %s\n\nrange\tinputs\tindexes\twhat\n", f.Spec, f.Description)
	for _, r := range f.Ranges {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", r.Name, words.Count(r.Set.Count()), r.Set, r.About)
	}
	if len(f.Parts) > 0 {
		fmt.Fprintf(table, "\nParts: %s\n", strings.Join(f.Parts, ", "))
	}
	if len(f.Shipped) > 0 {
		fmt.Fprintf(table, "\nShipped references: %s\n", strings.Join(f.Shipped, ", "))
	}
	return table.Flush()
}
