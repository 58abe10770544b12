package cli

import (
	"errors"
	"io"
	"os"
	"runtime"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"everyfloat.example/everyfloat/internal/request/sources"
	"everyfloat.example/everyfloat/internal/wire"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/internal/wire/cworker"
	"everyfloat.example/everyfloat/source"
)

func init() { register(newWorker) }

type workerCommand struct {
	impl   string
	printC bool
}

func newWorker() *cobra.Command {
	var c workerCommand
	cmd := &cobra.Command{
		Use:   "worker --impl SRC",
		Short: "Serve a source on standard input and output, or print the C worker",
		Long: `Worker serves a source to another everyfloat, which starts it as exec:COMMAND. A copy built for another
system or CPU serves under Wine, qemu or ssh. Where there is only a C compiler, use the worker that --print-c prints.

` + sourcesHelp(),
		Example: `  everyfloat sweep asinf --impl 'exec:qemu-aarch64 ./everyfloat-arm64 worker --impl go'
  everyfloat worker --print-c > worker.c && musl-gcc -O2 -static worker.c -o worker -lm
  everyfloat sweep asinf --impl exec:./worker`,
		Args: needs(0, 0, "no arguments"),
		RunE: c.run,
	}
	cmd.Flags().StringVar(&c.impl, "impl", "", "the `SRC` to serve")
	cmd.Flags().BoolVar(&c.printC, "print-c", false, "print a worker in one file of C")
	cmd.MarkFlagsMutuallyExclusive("impl", "print-c")
	cmd.MarkFlagsOneRequired("impl", "print-c")
	mustRegister(cmd.RegisterFlagCompletionFunc("impl", completeSources))
	return cmd
}

func (c *workerCommand) run(cmd *cobra.Command, _ []string) error {
	if c.printC {
		_, err := io.WriteString(cmd.OutOrStdout(), cworker.Source())
		return err
	}
	served, err := sources.Parse(c.impl)
	if err != nil {
		return err
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return errors.New("a worker speaks a binary protocol, not to a terminal: give its command to another everyfloat, as --impl 'exec:COMMAND'")
	}
	runtime.GOMAXPROCS(2) // there is a worker for each core
	in, out, err := child.PrivateStreams()
	if err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- wire.Serve(in, out, func(string) (source.Source, error) { return served, nil }) }()
	select {
	case err := <-ended:
		return err
	case <-cmd.Context().Done():
		return errInterrupted
	}
}
