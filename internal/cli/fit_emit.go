package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/fit/emit"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/text/words"
)

type emitCommand struct {
	output, name, pkg, style string
	flags                    bool
}

var emitStyles = []string{"defensive", "plain"}

func newFitEmit() *cobra.Command {
	var c emitCommand
	cmd := &cobra.Command{
		Use:   "emit MODEL -o FILE",
		Short: "Write a model as C or Go that gives the same bits on every platform",
		Long: `Emit turns a model that fit wrote into code: Go if FILE ends in .go, and C if it ends in .c. Beside
NAME.go it writes NAME_test.go, which checks the function against digests of the model's outputs.

The defensive style gives the model's bits under any compiler flags except fast math. The plain
style is C for people to read and maintain, and its first lines name the compiler flags it needs.`,
		Example: `  everyfloat fit emit asinf.toml -o asinf.c --name my_asinf
  everyfloat fit emit asinf.toml -o mymath/asinf.go --package mymath
  everyfloat fit emit asinf.toml -o asinf.c --name asinf --style plain --flags`,
		Args: needs(1, 1, "the path of one model"),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := model.Load(strings.TrimPrefix(args[0], "model:"))
			if err != nil {
				return err
			}
			if err := c.write(cmd, m); err != nil {
				return err
			}
			if warning := emit.Warning(m); warning != "" {
				fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
			}
			return nil
		},
	}
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "write the code to `FILE`, which ends in .c or .go")
	cmd.Flags().StringVar(&c.name, "name", "", "give the function this `NAME` (default: like Asin in Go, and like fitted_asinf in C)")
	cmd.Flags().StringVar(&c.pkg, "package", "", "for Go, give the package this `NAME` (default: fitted)")
	cmd.Flags().StringVar(&c.style, "style", emitStyles[0], "write in this `STYLE`: defensive, or for C also plain")
	cmd.Flags().BoolVar(&c.flags, "flags", false, "for C, raise exception flags and set errno as the standard requires")
	return cmd
}

func (c *emitCommand) write(cmd *cobra.Command, m *model.Model) error {
	if !slices.Contains(emitStyles, c.style) {
		return words.Unknown("style", c.style, emitStyles)
	}
	if err := checkFolders(c.output); err != nil {
		return err
	}
	if err := emit.CheckReplaceable(c.output); err != nil {
		return err
	}
	options := emit.Options{Plain: c.style == "plain", Flags: c.flags}
	switch extension := filepath.Ext(c.output); {
	case extension == ".c":
	case extension != ".go" || strings.HasSuffix(c.output, "_test.go"):
		return fmt.Errorf("-o must name a .go or .c file that is not a test, not %q", c.output)
	case options.Plain:
		return errors.New("--style plain is only for C, since Go has no compiler flag that stops it from fusing operations")
	case options.Flags:
		return errors.New("--flags is only for C, since Go has neither exception flags nor errno")
	default:
		return emitGo(cmd.Context(), m, c.output, cmp.Or(c.pkg, "fitted"), cmp.Or(c.name, emit.GoName(m.Function)))
	}
	if err := refuseFlags(cmd, "is only for Go", "package"); err != nil {
		return err
	}
	text, err := emit.C(m, cmp.Or(c.name, "fitted_"+m.Function), options)
	if err != nil {
		return err
	}
	return files.WriteBytes(c.output, text)
}

func emitGo(ctx context.Context, m *model.Model, path, pkg, name string) error {
	testPath := strings.TrimSuffix(path, ".go") + "_test.go"
	if err := emit.CheckReplaceable(testPath); err != nil {
		return err
	}
	code, err := emit.Go(m, pkg, name)
	if err != nil {
		return err
	}
	test, err := emit.GoTest(ctx, m, pkg, name)
	if err != nil {
		return err
	}
	if err := files.WriteBytes(path, code); err != nil {
		return err
	}
	return files.WriteBytes(testPath, test)
}
