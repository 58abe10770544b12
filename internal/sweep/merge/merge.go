// Package merge joins the files that the shards of a sweep or of a recording leave.
package merge

import (
	"errors"
	"fmt"
	"io"
	"os"

	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/recording/splice"
	"everyfloat.example/everyfloat/internal/sweep/survey"
	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
)

const maxResultMiB = 256

// Results reads what each shard of a sweep printed as JSON, and returns what one run would have.
func Results(paths []string) (whole *survey.Output, err error) {
	var singles []*results.Result
	var surveys []*survey.Survey
	for _, path := range paths {
		text, err := textfile.ReadResult(path, maxResultMiB)
		if err != nil {
			return nil, err
		}
		switch part, err := survey.ParseOutput([]byte(text)); {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, err)
		case part.One != nil:
			singles = append(singles, part.One)
		default:
			surveys = append(surveys, part.Several)
		}
	}
	switch whole = new(survey.Output); {
	case len(surveys) == 0:
		whole.One, err = results.Merge(singles...)
	case len(singles) == 0:
		whole.Several, err = survey.Merge(surveys...)
	default:
		err = errors.New("the results are not of one sweep: some have one function, and some several; name the shards of one run")
	}
	return whole, err
}

// Recordings are the open shards of a recording.
type Recordings struct {
	opened   []*refdata.Recording
	streams  []splice.Stream
	machines []merging.Machine
}

// OpenRecordings opens the files if all are recordings, and returns nil if none is.
func OpenRecordings(paths []string) (*Recordings, error) {
	shards := new(Recordings)
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			continue // a pipe can hold a result
		}
		r, err := refdata.Open(path)
		if errors.Is(err, refdata.ErrNotRecording) {
			continue
		}
		if err != nil {
			shards.Close()
			return nil, err
		}
		shards.opened, shards.streams = append(shards.opened, r), append(shards.streams, splice.Read(r))
		shards.machines = append(shards.machines, merging.Machine{Name: path, Features: r.Header().Origin.Features})
	}
	switch len(shards.opened) {
	case 0:
		return nil, nil
	case len(paths):
		return shards, nil
	}
	shards.Close()
	return nil, fmt.Errorf("%s is a recording and some other files are not; merge results and recordings apart", shards.streams[0].Name)
}

// Warning says how the machines that made the shards differ, or is empty.
func (r *Recordings) Warning() string { return merging.MixedCPUs(r.machines) }

// Write writes the whole recording.
func (r *Recordings) Write(w io.Writer) error { return splice.Merge(w, r.streams...) }

// Close closes the files.
func (r *Recordings) Close() {
	for _, shard := range r.opened {
		shard.Close()
	}
}
