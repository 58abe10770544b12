package chunk

import (
	"encoding/binary"
	"slices"

	"github.com/klauspost/compress/zstd"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

const (
	// sparseShare: with fewer than one wrong guess in this many, listing them beats a byte for each input.
	sparseShare = 16
	// smallEnough: at a byte for this many inputs, no costlier predictor is worth trying.
	smallEnough = 400
)

// Encoder compresses chunks. It serves one goroutine.
type Encoder struct {
	oracle        oracle
	zstd          *zstd.Encoder
	residuals     []uint32
	first, second []byte
}

// NewEncoder returns an encoder for the outputs of a suite.
func NewEncoder(suite *suites.Suite) (*Encoder, error) {
	z, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false),
		zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithWindowSize(MaxInputs))
	return &Encoder{oracle: oracle{suite: suite}, zstd: z}, err
}

// Encode compresses the outputs of inputs, with whichever predictor does best.
func (e *Encoder) Encode(inputs ranges.Set, mode ranges.Mode, outputs []uint32) Part {
	n := len(outputs)
	e.residuals = slices.Grow(e.residuals[:0], n)[:n]
	step := outputs[min(1, n-1)] - outputs[0]
	if isRamp(outputs, step, e.residuals) {
		return Part{Predictor: Ramp, First: outputs[0], Step: step}
	}

	// Outputs that jump about, as large sines do, would only waste the compressor's time.
	var best Part
	smooth, predictor := shape(outputs)
	if smooth || !usable(e.oracle.suite) {
		best = e.neighbours(predictor, outputs)
	}
	if usable(e.oracle.suite) && (best.Payload == nil || len(best.Payload)*smallEnough > n) {
		e.oracle.fill(e.residuals, inputs, mode)
		for i, out := range outputs {
			e.residuals[i] = out - e.residuals[i]
		}
		if part := e.pack(Oracle); best.Payload == nil || len(part.Payload) < len(best.Payload) {
			best = part
		}
	}
	for page := range slices.Chunk(outputs, PageInputs) {
		best.Checksums = append(best.Checksums, checksum(page))
	}
	return best
}

func isRamp(outputs []uint32, step uint32, scratch []uint32) bool {
	for at := 0; at < len(outputs); at += block.Size {
		n := min(block.Size, len(outputs)-at)
		kernel.Steps(scratch[:n], outputs[0]+uint32(at)*step, step)
		if !kernel.Equal(scratch[:n], outputs[at:at+n]) {
			return false
		}
	}
	return true
}

func fitsByte(residual uint32) bool { return residual+127 < 255 }

// shape judges from a sample which neighbours predict best, and whether they do at all.
func shape(outputs []uint32) (smooth bool, best Predictor) {
	var looked, steep, rough int
	for i := 2; i < len(outputs); i += 1 + len(outputs)/1024 {
		step := outputs[i] - outputs[i-1]
		if looked++; !fitsByte(step) {
			steep++
		}
		if !fitsByte(step - (outputs[i-1] - outputs[i-2])) {
			rough++
		}
	}
	if steep*16 <= looked {
		return true, Previous
	}
	return rough*16 <= looked, Slope
}

func (e *Encoder) neighbours(predictor Predictor, outputs []uint32) Part {
	before, slope := outputs[0], uint32(0)
	for i, out := range outputs {
		e.residuals[i] = out - before - slope
		if predictor == Slope {
			slope = out - before
		}
		before = out
	}
	part := e.pack(predictor)
	part.First = outputs[0]
	return part
}

func (e *Encoder) pack(predictor Predictor) Part {
	part := Part{Predictor: predictor, Sparse: e.listSparse()}
	if !part.Sparse {
		e.first, e.second = slices.Grow(e.first[:0], len(e.residuals))[:len(e.residuals)], e.second[:0]
		for i, r := range e.residuals {
			if e.first[i] = byte(r); !fitsByte(r) {
				e.first[i], e.second = escape, binary.AppendVarint(e.second, int64(int32(r)))
			}
		}
	}
	first := e.zstd.EncodeAll(e.first, nil)
	part.Payload = e.zstd.EncodeAll(e.second, append(binary.AppendUvarint(nil, uint64(len(first))), first...))
	return part
}

// listSparse lists the gaps between wrong guesses and their residuals, unless there are too many.
func (e *Encoder) listSparse() bool {
	e.first, e.second = e.first[:0], e.second[:0]
	next, room := 0, len(e.residuals)/sparseShare
	for i, r := range e.residuals {
		if r == 0 {
			continue
		}
		if room--; room < 0 {
			return false
		}
		e.first, e.second = binary.AppendUvarint(e.first, uint64(i-next)), binary.AppendVarint(e.second, int64(int32(r)))
		next = i + 1
	}
	return true
}
