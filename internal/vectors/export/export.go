// Package export writes a sweep's worst cases, with their right results, as test vectors or as source code.
package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

// DefaultWorst is how many cases of each mode and function are exported, unless the user says.
const DefaultWorst = 100

// A format is how a file is written, and what it can hold.
type format struct {
	write       func(*document) ([]byte, error)
	nearestOnly bool
	anyNaN      bool // a NaN as a result stands for every NaN
	inputsOnly  bool // of one function, which check judges by its oracle
	code        bool // and so not for check
}

var formats = map[string]format{
	".csv": {write: writeCSV},
	".tst": {write: writeArm, nearestOnly: true, anyNaN: true},
	".wc":  {write: writeCoreMath, inputsOnly: true},
	".c":   {write: writeC, code: true},
	".h":   {write: writeC, code: true},
	".go":  {write: writeGo, code: true},
}

// File is where cases are exported to.
type File struct {
	format
	path string
}

// New refuses a path that has an unknown extension, cannot be written, or holds the user's own code.
func New(path string) (*File, error) {
	format, ok := formats[strings.ToLower(filepath.Ext(path))]
	if !ok {
		return nil, fmt.Errorf("cannot export to %q: the name must end in one of %s", path, strings.Join(slices.Sorted(maps.Keys(formats)), ", "))
	}
	f := &File{format, path}
	switch info, err := os.Stat(path); {
	case err != nil || info.IsDir():
	case !info.Mode().IsRegular(): // trying a pipe would end it
		return f, nil
	case format.code && info.Size() > 0:
		if head, err := files.Head(path); err != nil || !bytes.Contains(head, []byte(generated)) {
			return nil, errors.Join(fmt.Errorf("%s is not an earlier export, so it would be lost; name another file", path), err)
		}
	}
	tried := errors.New("the path was only tried")
	if err := files.Write(path, func(io.Writer) error { return tried }); !errors.Is(err, tried) {
		return nil, err
	}
	return f, nil
}

var (
	errDigests    = errors.New("--export needs the right results, and the reference holds only digests; use a full recording, or exact")
	errCandidates = errors.New("--export takes one candidate; sweep each by itself")
)

// Accepts refuses plans whose results the file could not hold. It runs no code of any source.
func (f *File) Accepts(ctx context.Context, plans []engine.Plan) error {
	hasNearest := false
	for _, plan := range plans {
		if plan.Candidate.String() != plans[0].Candidate.String() {
			return errCandidates
		}
		candidate, reference := storedInfo(ctx, plan, plan.Candidate), storedInfo(ctx, plan, plan.Reference)
		if reference.Digests != nil {
			return errDigests
		}
		if err := f.holds(plan.Suite, plans[0].Suite); err != nil {
			return err
		}
		hasNearest = hasNearest || !slices.ContainsFunc([][]ranges.Mode{plan.Modes, candidate.Modes, reference.Modes}, lacksNearest)
	}
	return f.needsNearest(hasNearest)
}

func lacksNearest(modes []ranges.Mode) bool {
	return len(modes) > 0 && !slices.Contains(modes, ranges.Nearest)
}

// storedInfo says what a recording holds. One that does not open is left for the sweep to report.
func storedInfo(ctx context.Context, plan engine.Plan, s source.Source) session.Info {
	if !session.TraitsOf(s).Stored {
		return session.Info{}
	}
	plan.Candidate = s
	info, _ := engine.Inspect(ctx, plan)
	return info
}

func (f *File) holds(suite, first *suites.Suite) error {
	switch {
	case f.inputsOnly && suite.Name() != first.Name() && suite.Spec().CName() == first.Spec().CName():
		return fmt.Errorf("a .wc file is for one result; sweep %s alone, or export as .csv or .tst", first.Name())
	case f.inputsOnly && suite.Name() != first.Name():
		return errors.New("a .wc file is for one function; export several as .csv or .tst")
	case f.inputsOnly && !suite.HasOracle():
		return fmt.Errorf("a .wc file holds no results, and %s has no oracle to give them; export it as .csv", suite.Name())
	}
	return nil
}

func (f *File) needsNearest(has bool) error {
	if f.nearestOnly && !has {
		return errors.New("a .tst file is for nearest only, and this sweep is in other modes; export it as .csv")
	}
	return nil
}

// Write replaces the file with the cases of a complete sweep's results, and tells the user what it holds.
func (f *File) Write(all []*results.Result, complete bool, tell io.Writer) error {
	if !complete {
		_, err := fmt.Fprintf(tell, "warning: the run is incomplete, so %s was not written\n", f.path)
		return err
	}
	d, err := f.gather(all)
	if err != nil {
		return err
	}
	text, err := f.write(d)
	if err != nil {
		return err
	}
	if err := files.WriteBytes(f.path, text); err != nil {
		return err
	}
	var count int
	for _, t := range d.tables {
		count += len(t.cases)
	}
	lines := append([]string{fmt.Sprintf("Exported %s to %s.", words.Plural(uint64(count), "case"), f.path)}, d.leftOut...)
	_, err = fmt.Fprintln(tell, strings.Join(lines, "\n"))
	return err
}
