package cli

import (
	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/request/sources"
	"everyfloat.example/everyfloat/runner"
)

func newSupervised() *cobra.Command {
	return &cobra.Command{
		Use: "supervised", Short: "Run C libraries for another everyfloat process", Hidden: true, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return runner.Serve(sources.Parse) },
	}
}
