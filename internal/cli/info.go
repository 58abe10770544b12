package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/recording/rawdump"
	"everyfloat.example/everyfloat/internal/recording/set"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/refdata/shipped"
)

// fileInfo is what info prints.
type fileInfo struct {
	Function string `json:"function"`
	Holds    string `json:"holds"`
	refdata.Header
	Inputs uint64 `json:"inputs_per_mode"`
	Blocks int    `json:"blocks,omitempty"`
	SHA256 string `json:"sha256,omitempty"`
}

func newInfo() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "info FILE",
		Short: "Say what a recording holds and where it came from",
		Long: `Info checks that a recording is intact, and prints its function, inputs, modes and origin. FILE may
also be a file of digests, a raw dump, or shipped:NAME/FUNC for a recording that comes with
everyfloat.`,
		Example: `  everyfloat info asinf.efr
  everyfloat info shipped:glibc/asinf --format json`,
		Args: needs(1, 1, "one file, or shipped:NAME/FUNC"),
		RunE: func(cmd *cobra.Command, args []string) error {
			info, err := inspect(args[0])
			if err != nil {
				return err
			}
			return printAs(cmd, format, info, info.writeText)
		},
	}
	addTextOrJSON(cmd, &format)
	return cmd
}

// addTextOrJSON adds --format to a command whose output is not a sweep's result.
func addTextOrJSON(cmd *cobra.Command, format *string) {
	addFormat(cmd, format, "text", "json")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *format != "text" && *format != "json" {
			return words.Unknown("format", *format, []string{"text", "json"})
		}
		return nil
	}
}

// printAs prints value in the format that addTextOrJSON took.
func printAs(cmd *cobra.Command, format string, value any, writeText func(io.Writer) error) error {
	if format == "text" {
		return writeText(cmd.OutOrStdout())
	}
	return writeJSON(value, cmd.OutOrStdout())
}

func writeJSON[T any](value T, w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(value)
}

func inspect(path string) (info fileInfo, err error) {
	if folder := strings.TrimPrefix(path, "file:"); set.IsFolder(folder) {
		return info, fmt.Errorf("%s is a folder, not a regular file; name one recording in it", folder)
	}
	var r *refdata.Recording
	if rest, ok := strings.CutPrefix(path, "shipped:"); ok {
		name, function, named := strings.Cut(rest, "/")
		if !named {
			function = "asinf" // which every shipped reference has
		}
		r, err = shipped.Open(name, function)
	} else if r, err = refdata.Open(strings.TrimPrefix(path, "file:")); errors.Is(err, refdata.ErrNotRecording) {
		return inspectDump(strings.TrimPrefix(path, "file:"), err)
	}
	if err != nil {
		return info, err
	}
	defer r.Close()
	info = fileInfo{Holds: "outputs", Header: r.Header(), Inputs: r.Coverage().Count(), Blocks: len(r.Blocks()), SHA256: r.Checksum()}
	if info.Function = info.Suite.Function; info.DigestsOnly {
		info.Holds = "digests"
	}
	return info, nil
}

func inspectDump(path string, notRecording error) (info fileInfo, err error) {
	stat, err := os.Stat(path)
	if err != nil {
		return info, err
	}
	function, inputs, err := rawdump.Holds(path, stat.Size(), nil)
	if err == nil && function == "" {
		err = fmt.Errorf("%w, nor a raw dump named FUNC-LO-HI-LABEL.dat; name a file that everyfloat record wrote", notRecording)
	}
	info = fileInfo{Function: function, Holds: "raw outputs", Inputs: inputs.Count()}
	info.Ranges = append(info.Ranges, inputs)
	return info, err
}

func (i fileInfo) writeText(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(name, value string) {
		if value != "" {
			fmt.Fprintf(table, "%s\t%s\n", name, value)
		}
	}
	line("function", i.Function)
	line("formula", i.Suite.Formula)
	line("arguments", i.Suite.About)
	line("holds", i.Holds)
	line("modes", words.List(i.Modes))
	line("ranges", i.Ranges.String())
	line("depth", string(i.Depth))
	if i.Shard.Count > 0 {
		line("shard", i.Shard.String())
	}
	line("inputs", words.Count(i.Inputs)+" a mode")
	if i.DigestsOnly {
		line("blocks", words.Count(uint64(i.Blocks)))
		line("NaNs", map[bool]string{true: "made alike before hashing", false: "hashed as they are"}[i.NaNsAlike])
	}
	if i.Source != "" {
		line("state", i.Environment.String())
	}
	o := i.Origin
	line("source", i.Source)
	line("library", o.Library)
	line("symbol", o.Symbol)
	line("version", o.Version)
	line("library sha256", o.SHA256)
	line("system", strings.Trim(o.OS+"/"+o.Arch, "/"))
	line("cpu", o.CPU)
	line("cpu features", strings.Join(o.Features, " "))
	line("switched off", strings.Join(o.Disabled, " "))
	line("go version", o.GoVersion)
	for _, settings := range []map[string]string{o.Build, o.Details} {
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			line(key, settings[key])
		}
	}
	line("checksum", i.SHA256)
	return table.Flush()
}
