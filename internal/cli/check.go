package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/internal/vectors"
	"everyfloat.example/everyfloat/suites"
)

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
		Short: "Run an implementation on files of test vectors",
		Long: `Check runs the candidate on the cases in files of test vectors. To run every input, use sweep.

It reads Arm's .tst, glibc's auto-libm-test-out, libc-test, CORE-MATH's .wc, TestFloat's lines,
NumPy's validation sets, and CSV or text lists of inputs, which may have expected results. The FILE
"-" is standard input. Cases of other types, or of unknown functions, are skipped and counted.

An input with no expected result is compared with the correctly rounded result, in every mode. An
expected result with no mode is taken to be for nearest, unless --mode names exactly one mode.

Exit status: 0 if every case passes, 1 if there is a mismatch, and 2 if it could not tell.`,
		Example: `  everyfloat check cases.csv --function asinf --impl lib:./libmine.so
  everyfloat check expf.tst logf.tst --impl libm --max-ulp 1 --flags`,
		Args: needs(1, -1, "files of test vectors"),
		RunE: c.run,
	}
	c.addTo(cmd)
	c.add(cmd, "nan", "max-ulp", "max-abs", "max-rel", "flags", "no-errno", "tininess")
	addTextOrJSON(cmd, &c.format)
	cmd.Flags().StringVar(&c.functionName, "function", "", "the function `FUNC` that the files are for (default: what each file or its name says)")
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
			return nil, fmt.Errorf("check takes its inputs from the files, so it has no --%s; leave it out, or use sweep", name)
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
	if errors.Is(err, fs.ErrNotExist) && isFunction(path) {
		return nil, fmt.Errorf("%w; check takes files of test vectors, and everyfloat sweep %s tests the function", err, path)
	}
	if err != nil {
		return nil, err
	}
	return vectors.Parse(path, text, function, t)
}
