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

type workerCommand struct {
	impl   string
	printC bool
}

func newWorker() *cobra.Command {
	var c workerCommand
	cmd := &cobra.Command{
		Use:   "worker (--impl SRC | --print-c)",
		Short: "Compute outputs for an everyfloat on another system or CPU",
		Long: `Worker computes a source's outputs for another everyfloat, over standard input and output. The other
everyfloat starts it as the source exec:COMMAND. So a copy of everyfloat that was built for another
system or CPU can be tested through Wine, qemu or ssh.

For a system that has only a C compiler, --print-c prints a worker in C.`,
		Example: `  everyfloat sweep asinf --impl 'exec:qemu-aarch64 ./everyfloat-arm64 worker --impl go'
  everyfloat worker --print-c > worker.c && musl-gcc -O2 -static worker.c -o worker -lm
  everyfloat sweep asinf --impl exec:./worker`,
		Args: needs(0, 0, "no arguments"),
		RunE: c.run,
	}
	cmd.Flags().StringVar(&c.impl, "impl", "", "the candidate: the `SRC` whose outputs to compute")
	cmd.Flags().BoolVar(&c.printC, "print-c", false, "print a worker that is one file of C")
	mustRegister(cmd.RegisterFlagCompletionFunc("impl", completeSources))
	return cmd
}

func (c *workerCommand) run(cmd *cobra.Command, _ []string) error {
	if cmd.Flags().Changed("impl") == c.printC {
		return errors.New("worker needs either --impl or --print-c, as in --impl libm; see everyfloat worker --help")
	}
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
