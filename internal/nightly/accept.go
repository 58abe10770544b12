package nightly

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
)

const maxAcceptedMiB = 256

// accepted is the result that belongs to a baseline's recording.
type accepted struct {
	Recording string          `json:"recording_sha256"`
	Result    json.RawMessage `json:"result"`
	Revision  *Revision       `json:"revision,omitempty"`
}

// storedAt returns what is stored beside a baseline, which is empty if it cannot be read.
func storedAt(path string) (a accepted) {
	if text, err := textfile.ReadResult(path, maxAcceptedMiB); err != nil || json.Unmarshal([]byte(text), &a) != nil {
		return accepted{}
	}
	return a
}

func (p *Plan) acceptedFor(o Outcome) accepted {
	return storedAt(fileIn(p.Baselines, o.Name, o.Function, resultExtension))
}

// readAccepted returns the result that was accepted with a recording, or nil. A baseline works without one.
func readAccepted(path, recording string) *results.Result {
	a := storedAt(path)
	if a.Recording != recording {
		return nil
	}
	r, err := results.ReadJSON(bytes.NewReader(a.Result))
	if err != nil {
		return nil
	}
	return r
}

// Accept makes the last finished night the baseline of the named entries or checks, or of all. It says so on w.
func (p *Plan) Accept(ctx context.Context, names []string, w io.Writer) error {
	release, err := p.take(ctx, false)
	if err != nil {
		return err
	}
	defer release()
	n, err := p.Latest()
	if err != nil {
		return err
	}
	if n.Unfinished != "" {
		return fmt.Errorf("the last night has nothing to accept: %s", firstLine(n.Unfinished))
	}
	chosen, err := n.choose(names)
	if err != nil {
		return err
	}
	var refused []error
	var count, broken uint64
	for _, o := range chosen {
		switch {
		case o.Result == nil || !o.Result.Complete:
			refused = append(refused, fmt.Errorf("%s was not accepted, since it did not finish: %s", o.ID(), o.Error))
		case o.Recording != "":
			if err := p.acceptOne(o, n.Revision); err != nil {
				return err
			}
			if count++; o.BreaksPolicy() {
				broken++
			}
			fmt.Fprintf(w, "%s: %s\n", o.ID(), o.Result.Candidate.Origin)
		}
	}
	fmt.Fprintf(w, "Accepted %s from %s.\n", words.Plural(count, "baseline"), n.Title())
	if broken > 0 {
		fmt.Fprintf(w, "The policy is broken in %d of them, which will go on failing; max-ulp, profile, or the gate \"bits\" or \"no-worse\" changes that.\n", broken)
	}
	return errors.Join(refused...)
}

func (n *Night) choose(names []string) ([]Outcome, error) {
	var known []string
	for _, o := range n.Checks {
		known = append(known, o.Name, o.ID())
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, words.Unknown("entry or check", name, slices.Compact(slices.Sorted(slices.Values(known))))
		}
	}
	return slices.DeleteFunc(slices.Clone(n.Checks), func(o Outcome) bool {
		return len(names) > 0 && !slices.Contains(names, o.Name) && !slices.Contains(names, o.ID())
	}), nil
}

func (p *Plan) acceptOne(o Outcome, revision *Revision) error {
	from := fileIn(p.path(latestFolder), o.Name, o.Function, recordingExtension)
	r, err := refdata.Open(from)
	if err != nil {
		return err
	}
	defer r.Close()
	if r.Checksum() != o.Recording {
		return fmt.Errorf("%s is not the recording that the night made; run everyfloat nightly again", from)
	}
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	err = write(fileIn(p.Baselines, o.Name, o.Function, recordingExtension), func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
	if err != nil {
		return err
	}
	timeless := *o.Result // so that accepting the same bits again changes no committed file
	timeless.Seconds = 0
	if earlier := p.acceptedFor(o); earlier.Recording == o.Recording {
		revision = earlier.Revision
	}
	result, err := json.Marshal(timeless)
	if err != nil {
		return err
	}
	return writeJSON(fileIn(p.Baselines, o.Name, o.Function, resultExtension), accepted{o.Recording, result, revision})
}
