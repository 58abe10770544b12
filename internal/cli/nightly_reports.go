package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/render/report"
	"everyfloat.example/everyfloat/internal/text/words"
)

var nightFormats = map[string]func(*nightly.Night, io.Writer) error{
	"text":     (*nightly.Night).WriteText,
	"json":     (*nightly.Night).WriteJSON,
	"junit":    (*nightly.Night).WriteJUnit,
	"markdown": (*nightly.Night).WriteMarkdown,
	"html":     report.WriteNight,
}

// reportFlags say how a night is printed, and which files it is also written to.
type reportFlags struct {
	format string
	files  map[string]string // absolute paths, by format
}

func (f *reportFlags) addTo(cmd *cobra.Command) {
	names := slices.Sorted(maps.Keys(nightFormats))
	addFormat(cmd, &f.format, names...)
	f.files = map[string]string{}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "text" }) {
		cmd.Flags().Func(name, "also write the report to `FILE`, as "+name, func(path string) (err error) {
			if path == "" || path == "-" {
				return fmt.Errorf("name a file, or use --format %s for standard output", name)
			}
			f.files[name], err = filepath.Abs(path)
			return err
		})
	}
}

// check finds what would otherwise be found only after hours of work.
func (f *reportFlags) check() error {
	if nightFormats[f.format] == nil {
		return words.Unknown("format", f.format, slices.Sorted(maps.Keys(nightFormats)))
	}
	for _, path := range f.files {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("cannot write %s: it is a folder; name a file", path)
		}
	}
	return nil
}

func (f *reportFlags) arguments() (args []string) {
	for _, name := range slices.Sorted(maps.Keys(f.files)) {
		args = append(args, "--"+name, f.files[name])
	}
	return append(args, "--format", f.format)
}

// report writes a night in every form asked for, and returns the error that gives its exit status.
func (f *reportFlags) report(cmd *cobra.Command, n *nightly.Night) error {
	var failures []error
	for _, name := range slices.Sorted(maps.Keys(f.files)) {
		failures = append(failures, files.Write(f.files[name], func(w io.Writer) error { return nightFormats[name](n, w) }))
	}
	if err := errors.Join(append(failures, nightFormats[f.format](n, cmd.OutOrStdout()))...); err != nil {
		return err
	}
	if n.Unfinished != "" {
		if f.format == "text" { // the details have just been printed
			return errors.New(strings.TrimSuffix(n.Unfinished, "\n"+n.Details()))
		}
		return errors.New(n.Unfinished)
	}
	if at := slices.IndexFunc(n.Checks, func(o nightly.Outcome) bool { return o.Status == nightly.Error }); at >= 0 {
		return fmt.Errorf("%s: %s", n.Checks[at].ID(), n.Checks[at].Error)
	}
	return statusError(n.Status)
}

func statusError(status nightly.Status) error {
	switch status {
	case nightly.Pass:
		return nil
	case nightly.Fail:
		return errMismatch
	}
	return errors.New("not every check could be run; the report says why")
}
