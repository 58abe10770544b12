package refdata_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/recording/chunk"
	"everyfloat.example/everyfloat/internal/recording/efr"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

func ExampleOpen() {
	r, err := refdata.Open("testdata/v1.efr")
	if err != nil {
		panic(err)
	}
	defer r.Close()
	out := make([]uint32, 2)
	if err := r.Read(out, 0x3f000000, ranges.Nearest); err != nil {
		panic(err)
	}
	fmt.Printf("%s %08x\n", r.Header().Suite.Function, out)
	// Output: asinf [3f060a92 3f060a93]
}

func load(data []byte) (*refdata.Recording, error) {
	return refdata.Load("test.efr", bytes.NewReader(data), int64(len(data)))
}

func noise(x uint32) uint32 { return uint32(xxh3.Hash(binary.LittleEndian.AppendUint32(nil, x))) }

// shapes give outputs that each suit one predictor and packing.
var shapes = []struct {
	predictor chunk.Predictor
	sparse    bool
	output    func(i, correct uint32) uint32
}{
	{chunk.Ramp, false, func(i, _ uint32) uint32 { return 7 - 3*i }},
	{chunk.Previous, false, func(i, _ uint32) uint32 { return i + i/3 + i/1000*128 + i/7777<<31 }},
	{chunk.Previous, true, func(i, _ uint32) uint32 { return i / 5000 * 0x12345 }},
	{chunk.Slope, false, func(i, _ uint32) uint32 { return 1000*i + i/3 }},
	{chunk.Slope, true, func(i, _ uint32) uint32 { return 1000*i + i/40000 }},
	{chunk.Oracle, false, func(i, correct uint32) uint32 { return correct + noise(i)%3 + i%9999/9998<<20 }},
	{chunk.Oracle, true, func(i, correct uint32) uint32 { return correct - noise(i)%100/99 }},
}

// everyShape returns a chunk of each shape, and their outputs.
func everyShape(t testing.TB, n uint64) (chunks []chunk.Chunk, outputs [][]uint32) {
	encoder, err := chunk.NewEncoder(suites.Asin)
	if err != nil {
		t.Fatal(err)
	}
	for s, shape := range shapes {
		first := 0x3f000000 + uint64(s)<<20
		inputs := ranges.Span(first, first+n/2).Union(ranges.Span(first+n/2+9, first+n+9))
		_, out, err := runner.Outputs(context.Background(), runner.Plan{
			Suite: suites.Asin, Candidate: source.Exact(), Ranges: inputs, Modes: []ranges.Mode{ranges.Up},
		})
		if err != nil {
			t.Fatal(err)
		}
		for i, correct := range out[0] {
			out[0][i] = shape.output(uint32(i), correct)
		}
		chunks = append(chunks, chunk.Chunk{Inputs: inputs, Parts: []chunk.Part{encoder.Encode(inputs, ranges.Up, out[0])}})
		outputs = append(outputs, out[0])
	}
	return chunks, outputs
}

func assemble(t testing.TB, chunks []chunk.Chunk) []byte {
	var file bytes.Buffer
	w, err := efr.NewWriter(&file, refdata.Header{Suite: suites.Asin.Spec(), Modes: []ranges.Mode{ranges.Up}}, 1)
	for i := 0; i < len(chunks) && err == nil; i++ {
		err = w.Add(chunks[i])
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

const shapeLength = 2*chunk.PageInputs + 1001

// readsBack checks a recording of everyShape, at places in no order.
func readsBack(t *testing.T, file []byte, chunks []chunk.Chunk, outputs [][]uint32) {
	t.Helper()
	r, err := load(file)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for s, c := range chunks {
		for _, skip := range []uint64{0, shapeLength / 2, random.Uint64N(shapeLength), shapeLength - 1, random.Uint64N(shapeLength)} {
			run := chunk.Slice(c.Inputs, skip, shapeLength)[0]
			got := make([]uint32, run.Count())
			if err := r.Read(got, run.Lo, ranges.Up); err != nil || !slices.Equal(got, outputs[s][skip:][:len(got)]) {
				t.Fatalf("shape %d from %d reads back wrong: %v", s, skip, err)
			}
		}
		if r.Read(make([]uint32, 2), c.Inputs[0].Hi-1, ranges.Up) == nil || r.Read(make([]uint32, 1), c.Inputs[0].Lo, ranges.Down) == nil {
			t.Fatal("it gave an output that was never recorded")
		}
	}
}

func TestEveryPredictorReadsBack(t *testing.T) {
	chunks, outputs := everyShape(t, shapeLength)
	for s, c := range chunks {
		if p := c.Parts[0]; p.Predictor != shapes[s].predictor || p.Sparse != shapes[s].sparse {
			t.Errorf("shape %d got predictor %d, sparse %v", s, p.Predictor, p.Sparse)
		}
	}
	readsBack(t, assemble(t, chunks), chunks, outputs)
	if path := os.Getenv("WRITE_FIXTURE"); path != "" {
		t.Log(os.WriteFile(path, assemble(t, chunks), 0o666))
	}
	released, err := os.ReadFile("testdata/v1-predictors.efr")
	if err != nil {
		t.Fatal(err)
	}
	readsBack(t, released, chunks, outputs)
}

func TestReleasedDigestsStillHold(t *testing.T) {
	plan := runner.Plan{Suite: suites.Asin, Candidate: source.Exact(), Ranges: ranges.Span(0x3f7ff000, 0x3f801000)}
	plan.Reference = source.File("testdata/v1-digests.efr")
	if result, err := runner.Sweep(t.Context(), plan); err != nil || !result.Conforms() {
		t.Fatal(result, err)
	}
	// A digest is the hash of the raw outputs, as the manual says.
	plan.Ranges = ranges.Span(0x3f7ff000, 0x3f800000)
	_, outputs, err := runner.Outputs(t.Context(), plan)
	r, openErr := refdata.Open("testdata/v1-digests.efr")
	if err != nil || openErr != nil {
		t.Fatal(err, openErr)
	}
	defer r.Close()
	if got, err := r.Digest(plan.Ranges, ranges.Down); err != nil || got != xxh3.Hash(block.Bytes(outputs[ranges.Down])) {
		t.Fatal(got, err)
	}
}

// The recording is of glibc 2.36's expf, rounded to float16.
func TestStoredFloat16StillHolds(t *testing.T) {
	suite, _ := suites.Lookup("expf16")
	plan := runner.Plan{Suite: suite, Candidate: source.File("testdata/v1-float16.efr"), Modes: []ranges.Mode{ranges.Nearest}}
	result, err := runner.Sweep(t.Context(), plan)
	if err != nil || result.Mismatches != 2 || result.Modes[0].Kinds[0].Examples[0].Input != "1f79" {
		t.Fatal(result, err)
	}
	plan.Reference = source.File("testdata/v1-float16-digests.efr")
	for candidate, conforms := range map[source.Source]bool{plan.Candidate: false, source.Exact(): true} {
		plan.Candidate = candidate
		if result, err := runner.Sweep(t.Context(), plan); err != nil || result.Conforms() != conforms {
			t.Error(result, err)
		}
	}
}

func TestAMirroredHalfIsStoredOnce(t *testing.T) {
	size := func(inputs ranges.Set) int {
		var file bytes.Buffer
		bumpy := source.Func(func(x float32) float32 {
			return math.Float32frombits(math.Float32bits(x) + noise(math.Float32bits(x)<<1)%8)
		})
		plan := runner.Plan{Suite: suites.Asin, Candidate: bumpy, Ranges: inputs, Modes: []ranges.Mode{ranges.Nearest}}
		if err := runner.Record(t.Context(), plan, &file); err != nil {
			t.Fatal(err)
		}
		return file.Len()
	}
	half := ranges.Span(0x3f000000, 0x3f010000)
	if one, both := size(half), size(half.Union(ranges.Span(0xbf000000, 0xbf010000))); both > one+100 {
		t.Fatalf("one half takes %d bytes, and both %d", one, both)
	}
}

func TestAnyChangeOrCutIsRefused(t *testing.T) {
	chunks, _ := everyShape(t, 300)
	file := assemble(t, chunks)
	for at := range file {
		changed := slices.Clone(file)
		changed[at] ^= 1 << (at % 8)
		for _, bad := range [][]byte{changed, file[:at], append(slices.Clone(file), file[:at+1]...)} {
			if _, err := load(bad); err == nil {
				t.Fatalf("a change at byte %d was accepted", at)
			}
		}
	}
	file[8] = 2
	if _, err := load(file); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Fatalf("a newer format: %v", err)
	}
}

// A changed oracle would leave the file's bytes alone, so only the checksums of decoded outputs can show it.
func TestOutputsThatDecodeDifferentlyAreRefused(t *testing.T) {
	chunks, _ := everyShape(t, shapeLength)
	for _, c := range chunks[1:] {
		c.Parts[0].Checksums[0]++
		r, err := load(assemble(t, []chunk.Chunk{c}))
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if err := r.Read(make([]uint32, 1), c.Inputs[0].Lo, ranges.Up); err == nil || !strings.Contains(err.Error(), "damaged") {
				t.Fatalf("predictor %d: %v", c.Parts[0].Predictor, err)
			}
		}
	}
}

// seal makes a file with a true checksum around any payloads and index, as a hostile writer could.
func seal(t testing.TB, payloads, index []byte) []byte {
	z, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		t.Fatal(err)
	}
	file := append([]byte("\x89EFR\r\n\x1a\n\x01\x00\x00\x00"), payloads...)
	file = binary.LittleEndian.AppendUint64(z.EncodeAll(index, file), uint64(len(file)))
	sum := sha256.Sum256(file)
	return append(file, sum[:]...)
}

func unseal(t testing.TB, file []byte) (payloads, index []byte) {
	start := binary.LittleEndian.Uint64(file[len(file)-40:])
	z, err := zstd.NewReader(bytes.NewReader(file[start : len(file)-40]))
	if err == nil {
		defer z.Close()
		index, err = io.ReadAll(z)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file[12:start], index
}

func TestAnIndexCannotAskForUnboundedMemory(t *testing.T) {
	_, header := unseal(t, assemble(t, nil))
	huge := binary.AppendUvarint(nil, 1<<60)
	for name, index := range map[string][]byte{
		"bomb":      make([]byte, 40<<20),
		"header":    huge,
		"intervals": slices.Concat(header, huge),
		"inputs":    slices.Concat(header, []byte{1, 0}, huge),
		"payload":   slices.Concat(header, []byte{1, 0, 1, 1, 0, 0, 0, 0, 12}, huge, []byte{0, 0, 0, 0}),
	} {
		if _, err := load(seal(t, []byte{1, 2, 3}, index)); err == nil || !strings.Contains(err.Error(), "malformed") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzRecording(f *testing.F) {
	chunks, _ := everyShape(f, 300)
	payloads, index := unseal(f, assemble(f, chunks))
	f.Add(payloads, index)
	f.Fuzz(func(t *testing.T, payloads, index []byte) {
		r, err := load(seal(t, payloads, index))
		if err != nil {
			return
		}
		for _, v := range r.Coverage()[:min(len(r.Coverage()), 20)] {
			err := r.Read(make([]uint32, min(v.Count(), 5000)), v.Lo, r.Header().Modes[0])
			if err != nil && strings.Contains(err.Error(), "has no output") {
				t.Fatalf("it claims to cover %s: %v", v, err)
			}
		}
	})
}
