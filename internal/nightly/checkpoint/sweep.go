package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

const (
	// A snapshot is due after a twentieth of the time run so far, within these bounds.
	shortestGap, longestGap = 100 * time.Millisecond, 5 * time.Second
	// restPerSave keeps saving under 0.5% of the time, however slow the disk or large the result.
	restPerSave = 200
	// mostSnapshots is how many a journal gathers before it is cut back to the last two.
	mostSnapshots = 32
)

// snapshot is a record of a sweep's journal. If outputs are kept, it vouches for the chunks before it.
type snapshot struct {
	Program string          `json:"program_sha256,omitempty"`
	Keep    Keep            `json:"keep,omitempty"`
	CPUs    string          `json:"cpu_warning,omitempty"`
	Result  json.RawMessage `json:"result"`
	// FirstRelease says that the work was begun with no dependencies in its origin.
	FirstRelease bool `json:"begun_without_dependencies,omitempty"`
}

type sweepJournal struct {
	*journal
	snapshot // the last
	path     string
	last     []byte
	count    int
}

func openSweep(path string, writable bool) (*sweepJournal, *results.Result, error) {
	j, err := openJournal(path, writable)
	if err != nil {
		return nil, nil, err
	}
	s := &sweepJournal{journal: j, path: path}
	result, err := s.readLast()
	if err != nil {
		j.Close()
	}
	return s, result, err
}

func (s *sweepJournal) readLast() (*results.Result, error) {
	vouched := s.end
	for {
		record, err := s.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if record[0] != chunkMark {
			s.last, s.count, vouched = record, s.count+1, s.end
		}
	}
	if s.end = vouched; s.last == nil {
		return nil, nil
	}
	err := json.Unmarshal(s.last, &s.snapshot)
	result, unreadable := results.ReadJSON(bytes.NewReader(s.Result))
	if err := cmp.Or(err, unreadable); err != nil {
		return nil, fmt.Errorf("%w: %w", runner.ErrCannotResume, err)
	}
	return result, nil
}

func (s *sweepJournal) save(result results.Result) (err error) {
	result.Fault = nil // the next run meets it again, or gets past it
	if s.Result, err = json.Marshal(result); err != nil {
		return err
	}
	record, err := json.Marshal(s.snapshot)
	if err != nil || bytes.Equal(record, s.last) {
		return err
	}
	if s.count >= mostSnapshots && s.Keep == KeepNothing {
		err = s.startOver(record)
	} else {
		err = s.add(record)
	}
	if err == nil {
		s.last, s.count = record, s.count+1
	}
	return err
}

// startOver replaces the journal with its last record and a new one.
func (s *sweepJournal) startOver(record []byte) error {
	s.Close() // Windows cannot replace an open file
	data := appendFramed(appendFramed([]byte(firstLine), s.last), record)
	if err := files.WriteBytes(s.path, data); err != nil {
		return storage(err)
	}
	j, err := openJournal(s.path, true)
	if err == nil {
		s.journal, s.count, j.end = j, 1, j.size
	}
	return err
}

// noteDoubts adds what may differ between the earlier run and this one, though their origins agree.
func (s *sweepJournal) noteDoubts(earlier, now *results.Result) {
	if earlier != nil && s.CPUs == "" {
		s.CPUs = merging.MixedCPUs([]merging.Machine{
			{Name: "the earlier run", Features: earlier.Candidate.Origin.Features},
			{Name: "the resumed run", Features: now.Candidate.Origin.Features},
		})
	}
	add := func(note string) {
		if note != "" && !slices.Contains(now.Notes, note) {
			now.Notes = append(slices.Clone(now.Notes), note)
		}
	}
	add(s.CPUs)
	if s.FirstRelease = s.FirstRelease || earlier != nil && !listsDependencies(earlier) && listsDependencies(now); s.FirstRelease {
		add(merging.FirstRelease)
	}
}

func listsDependencies(r *results.Result) bool {
	return len(r.Candidate.Origin.Dependencies)+len(r.Reference.Origin.Dependencies) > 0
}

// Sweep is [runner.Sweep], going on from the checkpoint at path and keeping it up to date. The caller holds a [Lock].
func Sweep(ctx context.Context, plan runner.Plan, keep Keep, path string, budget *Budget) (*results.Result, error) {
	result, err := resumeSweep(ctx, plan, keep, path, budget)
	return result, refusal(path, err)
}

func resumeSweep(ctx context.Context, plan runner.Plan, keep Keep, path string, budget *Budget) (*results.Result, error) {
	program, err := programOf(plan)
	if err := cmp.Or(err, budget.check()); err != nil {
		return nil, err
	}
	s, earlier, err := openSweep(path, true)
	if err != nil {
		return nil, err
	}
	defer func() { s.Close() }()
	switch {
	case earlier == nil:
	case s.Program != program:
		return nil, errOtherProgram
	case s.Keep != keep:
		return nil, fmt.Errorf("%w: the plans differ in which outputs they keep", runner.ErrCannotResume)
	}
	s.Program, s.Keep = program, keep
	began := time.Now()
	due := began.Add(shortestGap)
	result, err := s.run(ctx, plan, earlier, func(sofar *results.Result) error {
		if spent := budget.afterTask(); sofar.Complete {
			return nil
		} else if spent != nil {
			return spent
		}
		now := time.Now()
		if now.Before(due) {
			return nil
		}
		s.noteDoubts(earlier, sofar)
		err := s.save(*sofar)
		due = now.Add(max(shortestGap, min(now.Sub(began)/20, longestGap), min(restPerSave*time.Since(now), time.Minute)))
		return err
	})
	if result == nil && earlier != nil && errors.Is(err, session.ErrLacks) {
		// The cause is not wrapped, or "all" would leave the function out, and its tallies with it.
		return nil, fmt.Errorf("%w: the function was there when it was made: %s", runner.ErrCannotResume, err.Error())
	}
	if result == nil || errors.Is(err, ErrStorage) {
		return result, err
	}
	if earlier != nil && earlier.Complete {
		return earlier, nil
	}
	s.noteDoubts(earlier, result)
	if unsaved := cmp.Or(s.save(*result), s.sync()); unsaved != nil {
		return result, unsaved
	}
	return result, err
}

// ReadSweep returns the result so far in the checkpoint at path.
func ReadSweep(path string) (*results.Result, error) {
	s, result, err := openSweep(path, false)
	if err != nil {
		return nil, refusal(path, err)
	}
	if s.Close(); result == nil {
		return nil, fmt.Errorf("checkpoint %s holds no result", path)
	}
	return result, nil
}
