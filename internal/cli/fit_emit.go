package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/fit/emit"
	"everyfloat.example/everyfloat/internal/fit/model"
)

func newFitEmit() *cobra.Command {
	var output, name, pkg string
	cmd := &cobra.Command{
		Use:   "emit MODEL -o FILE",
		Short: "Write a model as Go or C that gives its bits on every platform",
		Long: `Emit writes a model as Go if FILE ends in .go, and as C if it ends in .c.
Beside NAME.go it writes NAME_test.go, which pins the function to digests of the model's results.`,
		Example: `  everyfloat fit emit asinf.toml -o mymath/asinf.go --package mymath
  everyfloat fit emit asinf.toml -o asinf.c --name my_asinf`,
		Args: needs(1, 1, "the path of one model"),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := model.Load(strings.TrimPrefix(args[0], "model:"))
			if err != nil {
				return err
			}
			if err := checkFolders(output); err != nil {
				return err
			}
			if err := emit.CheckReplaceable(output); err != nil {
				return err
			}
			switch extension := filepath.Ext(output); {
			case extension == ".go" && !strings.HasSuffix(output, "_test.go"):
				return emitGo(cmd.Context(), m, output, cmp.Or(pkg, "fitted"), cmp.Or(name, emit.GoName(m.Function)))
			case extension != ".c":
				return fmt.Errorf("-o must name a .go or .c file that is not a test, not %q", output)
			}
			if err := refuseFlags(cmd, "is only for Go", "package"); err != nil {
				return err
			}
			text, err := emit.C(m, cmp.Or(name, "fitted_"+m.Function))
			if err != nil {
				return err
			}
			return files.WriteBytes(output, text)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the .go or .c `FILE` to write")
	cmd.Flags().StringVar(&name, "name", "", "the function's `name` (default: as in Asin for Go, and fitted_asinf for C)")
	cmd.Flags().StringVar(&pkg, "package", "", "the Go package's `name` (default fitted)")
	return cmd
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
