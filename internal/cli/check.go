package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/internal/vectors"
	"everyfloat.example/everyfloat/suites"
)

func init() { register(newCheck) }

type checkCommand struct {
	requestFlags
	functionName string
	format       string
}

// notForCheck are the flags that choose inputs, which here the files do.
var notForCheck = []string{"fix", "samples", "seed"}

func newCheck() *cobra.Command {
	var c checkCommand
	cmd := &cobra.Command{
		Use:   "check FILE... --impl SRC",
		Short: "Run files of test vectors on an implementation",
		Long: `Check runs the cases in files of test vectors: Arm .tst, glibc auto-libm-test-out, libc-test, CORE-MATH .wc,
TestFloat lines, NumPy's validation sets, or a CSV or text list of inputs with optional expected results.
"-" is standard input. Cases for other types and for functions that everyfloat lacks are skipped and counted.
An input with no expected result is judged against exact, in every mode. An expected result with no mode is
for nearest, unless --mode names exactly one.

` + sourcesHelp(),
		Example: `  everyfloat check expf.tst logf.tst --impl libm --max-ulp 1 --flags
  everyfloat check cases.csv --function asinf --impl lib:./libmine.so`,
		Args: needs(1, -1, "files of test vectors"),
		RunE: c.run,
	}
	c.addTo(cmd)
	c.add(cmd, "nan", "max-ulp", "max-abs", "max-rel", "flags", "no-errno", "tininess")
	addTextOrJSON(cmd, &c.format)
	cmd.Flags().StringVar(&c.functionName, "function", "", "the `FUNC` that the files are for (default: what each file or its name says)")
	mustRegister(cmd.RegisterFlagCompletionFunc("function", func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return completeFunctions(cmd, nil, typed)
	}))
	cmd.ValidArgsFunction = nil // files
	for _, name := range notForCheck {
		mustRegister(cmd.Flags().MarkHidden(name))
	}
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, paths []string) error {
	r, err := c.request()
	if err != nil {
		return err
	}
	r.Functions = []string{c.functionName}
	function, err := c.chosenFunction(cmd, r)
	if err != nil {
		return err
	}
	plan, err := r.Plan(cmd.Context(), function)
	if err != nil {
		return err
	}
	var files []*vectors.File
	for _, path := range paths {
		file, err := readVectors(cmd, path, function, r.Type)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	report := vectors.Check(cmd.Context(), files, plan)
	// With nothing run there is only the error to show.
	if report.Inputs > 0 {
		if err := printAs(cmd, c.format, report, report.WriteText); err != nil {
			return err
		}
	}
	if len(report.Errors) > 0 {
		return errors.New(strings.Join(report.Errors, "\n"))
	}
	return verdictError(report.Complete, report.Mismatches)
}

// chosenFunction returns nil if the files are left to name their functions.
func (c *checkCommand) chosenFunction(cmd *cobra.Command, r request.Request) (*suites.Suite, error) {
	for _, name := range notForCheck {
		if cmd.Flags().Changed(name) {
			return nil, fmt.Errorf("check takes its inputs from the files, so it has no --%s", name)
		}
	}
	if cmd.Flags().Changed("function") {
		return r.Suite(c.functionName)
	}
	if r.IsOwn() || len(r.DefinedRanges) > 0 {
		return nil, errors.New("your own function needs a name: give it with --function")
	}
	return nil, nil
}

func readVectors(cmd *cobra.Command, path string, function *suites.Suite, t suites.Type) (file *vectors.File, err error) {
	var text string
	if path == "-" {
		path = "standard input"
		text, err = textfile.ReadFrom(cmd.InOrStdin(), path, vectors.MaxFileMiB)
	} else {
		text, err = textfile.Read(path, vectors.MaxFileMiB)
	}
	if err != nil {
		return nil, err
	}
	return vectors.Parse(path, text, function, t)
}
