package cli

import (
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/source/opencl"
)

func listDevices(cmd *cobra.Command, args []string, format string) error {
	if len(args) > 0 {
		return errors.New("--devices takes no function; leave one of them out")
	}
	devices, err := opencl.Devices()
	if err != nil {
		return err
	}
	return printAs(cmd, format, devices, func(w io.Writer) error {
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "source\tdevice\tplatform\tdriver")
		for _, d := range devices {
			fmt.Fprintf(table, "opencl:%d\t%s\t%s\t%s\n", d.Number, d.Name, d.Platform, d.Driver)
		}
		return table.Flush()
	})
}
