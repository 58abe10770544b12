package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/recording"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/recording/efr"
	"everyfloat.example/everyfloat/internal/recording/splice"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

// opening is the first record of a recording's journal. Each later one is a line with a chunkLine, then its payloads.
type opening struct {
	Program   string         `json:"program_sha256,omitempty"`
	Recording string         `json:"recording_sha256,omitempty"` // of the candidate, if that is a recording
	Header    refdata.Header `json:"header"`
}

type chunkLine struct {
	Inputs ranges.Set `json:"inputs"`
	Parts  []partLine `json:"parts"`
}

type partLine struct {
	Predictor chunk.Predictor `json:"predictor"`
	Sparse    bool            `json:"sparse,omitempty"`
	First     uint32          `json:"first,omitempty"`
	Step      uint32          `json:"step,omitempty"`
	Digest    uint64          `json:"digest,omitempty"`
	Checksums []uint32        `json:"checksums,omitempty"`
	Length    int             `json:"length,omitempty"`
}

var errMalformed = fmt.Errorf("%w: it is not the journal of a recording", runner.ErrCannotResume)

func appendChunk(record []byte, c chunk.Chunk) ([]byte, error) {
	line := chunkLine{Inputs: c.Inputs}
	for _, p := range c.Parts {
		line.Parts = append(line.Parts, partLine{p.Predictor, p.Sparse, p.First, p.Step, p.Digest, p.Checksums, len(p.Payload)})
	}
	text, err := json.Marshal(line)
	record = append(append(record, text...), '\n')
	for _, p := range c.Parts {
		record = append(record, p.Payload...)
	}
	return record, err
}

func decodeChunk(record []byte) (c chunk.Chunk, err error) {
	text, payloads, _ := bytes.Cut(record, []byte("\n"))
	var line chunkLine
	if json.Unmarshal(text, &line) != nil || len(line.Inputs) == 0 {
		return c, errMalformed
	}
	c.Inputs = line.Inputs
	for _, p := range line.Parts {
		if p.Length < 0 || p.Length > len(payloads) {
			return c, errMalformed
		}
		c.Parts = append(c.Parts, chunk.Part{
			Predictor: p.Predictor, Sparse: p.Sparse, First: p.First, Step: p.Step, Digest: p.Digest, Checksums: p.Checksums,
			Payload: payloads[:p.Length],
		})
		payloads = payloads[p.Length:]
	}
	return c, nil
}

func (j *journal) nextChunk() (chunk.Chunk, error) {
	record, err := j.next()
	if err != nil {
		return chunk.Chunk{}, err
	}
	return decodeChunk(record)
}

func (j *journal) opening() (o opening, err error) {
	record, err := j.next()
	if err == nil && (json.Unmarshal(record, &o) != nil || len(o.Header.Modes) == 0) {
		err = errMalformed
	}
	return o, err
}

// recorder is a [recording.Journal] on disk.
type recorder struct {
	*journal
	program string
	budget  *Budget
}

func (r *recorder) Begin(h refdata.Header, side results.Side) (chunks int, inputs uint64, err error) {
	earlier, err := r.opening()
	if errors.Is(err, io.EOF) {
		record, err := json.Marshal(opening{r.program, side.Recording, h})
		if err != nil {
			return 0, 0, err
		}
		return 0, 0, r.add(record)
	}
	if err != nil {
		return 0, 0, err
	}
	switch err := splice.SameRun(earlier.Header, h); {
	case err != nil:
		return 0, 0, fmt.Errorf("%w: %w", runner.ErrCannotResume, err)
	case earlier.Header.Shard != h.Shard:
		return 0, 0, fmt.Errorf("%w: it was shard %s, and this is shard %s", runner.ErrCannotResume, earlier.Header.Shard, h.Shard)
	case earlier.Recording != side.Recording:
		return 0, 0, fmt.Errorf("%w: %s has changed", runner.ErrCannotResume, side.Source)
	case earlier.Program != r.program:
		return 0, 0, errOtherProgram
	}
	for {
		c, err := r.nextChunk()
		if errors.Is(err, io.EOF) {
			return chunks, inputs, nil
		}
		if err != nil {
			return 0, 0, err
		}
		chunks, inputs = chunks+1, inputs+c.Inputs.Count()
	}
}

func (r *recorder) Add(c chunk.Chunk) error {
	record, err := appendChunk(nil, c)
	if err != nil {
		return err
	}
	return cmp.Or(r.add(record), r.budget.afterTask())
}

// Record records into the journal at path whatever it lacks. The caller holds a [Lock].
func Record(ctx context.Context, plan runner.Plan, digestsOnly bool, path string, budget *Budget) error {
	program, err := programOf(plan)
	if err := cmp.Or(err, budget.check()); err != nil {
		return err
	}
	j, err := openJournal(path, true)
	if err != nil {
		return refusal(path, err)
	}
	defer j.Close()
	err = recording.Record(ctx, asBegun(plan, path), digestsOnly, &recorder{j, program, budget})
	if err == nil { // a torn tail may follow the last chunk
		err = storage(j.file.Truncate(j.end))
	}
	return cmp.Or(j.sync(), refusal(path, err))
}

// asBegun returns the plan with the first version of the quick sample, if the journal at path was begun with that.
func asBegun(plan runner.Plan, path string) runner.Plan {
	j, err := openJournal(path, false)
	if err != nil {
		return plan // the caller has it open, and meets the error itself
	}
	defer j.Close()
	if o, err := j.opening(); err == nil && engine.IsOutdated(plan, o.Header.Sampling) {
		plan.Sampling = &o.Header.Sampling
	}
	return plan
}

// Export writes the recording in the journal at path, which [Record] has finished.
func Export(path string, to io.Writer) error {
	j, err := openJournal(path, false)
	if err != nil {
		return refusal(path, err)
	}
	defer j.Close()
	o, err := j.opening()
	if err != nil {
		return fmt.Errorf("checkpoint %s holds no recording: %w", path, err)
	}
	w, err := efr.NewWriter(to, o.Header, len(o.Header.Modes))
	for err == nil {
		var c chunk.Chunk
		if c, err = j.nextChunk(); errors.Is(err, io.EOF) {
			return endOfJournal(j, w)
		} else if err == nil {
			err = w.Add(c)
		}
	}
	return err
}

// endOfJournal closes a recording, unless reading stopped early at a record that has been spoilt since it was written.
func endOfJournal(j *journal, w *efr.Writer) error {
	if j.end != j.size {
		return storage(fmt.Errorf("%s is damaged", j.file.Name()))
	}
	return w.Close()
}
