package chunk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/suites"
)

const (
	// maxStream is the longest that a stream can be: a five-byte residual for each input.
	maxStream = 5 * MaxInputs
	// MaxPayload bounds a payload, with room for data that zstd cannot shrink.
	MaxPayload = 8 * MaxInputs
)

var errStreams = errors.New("its residuals are malformed")

var decompressor = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxStream), zstd.WithDecoderConcurrency(0))
})

// Decoder reads one part at a time, and is fastest going forward. It hands out no output before checking its page.
type Decoder struct {
	oracle oracle
	part   Part
	inputs ranges.Set
	mode   ranges.Mode
	n      int

	firstStream, secondStream []byte
	page                      []uint32
	current                   int // the page that is decoded and checked, or -1
	cursor
}

// cursor is how far the streams have been read.
type cursor struct {
	nextPage      int
	first, second []byte
	next          uint64 // in sparse packing, the position after the last wrong guess
	value, slope  uint32
}

// NewDecoder returns a decoder for the outputs of a suite.
func NewDecoder(suite *suites.Suite) *Decoder { return &Decoder{oracle: oracle{suite: suite}} }

// Load makes part the one to read. The decoder keeps its checksums and inputs, and not its payload.
func (d *Decoder) Load(part Part, inputs ranges.Set, mode ranges.Mode) error {
	d.part, d.inputs, d.mode, d.n, d.current = part, inputs, mode, int(inputs.Count()), -1
	if part.Predictor == Ramp {
		return nil
	}
	if part.Predictor == Oracle && !usable(d.oracle.suite) {
		return errors.New("it needs an oracle that this release lacks")
	}
	length, used := binary.Uvarint(part.Payload)
	if used <= 0 || length > uint64(len(part.Payload)-used) {
		return errStreams
	}
	z, err := decompressor()
	if err != nil {
		return err
	}
	if d.firstStream, err = z.DecodeAll(part.Payload[used:][:length], d.firstStream[:0]); err != nil {
		return err
	}
	if d.secondStream, err = z.DecodeAll(part.Payload[used:][length:], d.secondStream[:0]); err != nil {
		return err
	}
	if !part.Sparse && len(d.firstStream) != d.n {
		return errStreams
	}
	d.rewind()
	return nil
}

func (d *Decoder) rewind() {
	d.cursor = cursor{first: d.firstStream, second: d.secondStream, value: d.part.First}
}

// Read fills dst with the outputs from position at.
func (d *Decoder) Read(dst []uint32, at int) error {
	if d.part.Predictor == Ramp {
		kernel.Steps(dst, d.part.First+uint32(at)*d.part.Step, d.part.Step)
		return nil
	}
	for len(dst) > 0 {
		if err := d.turnTo(at / PageInputs); err != nil {
			d.rewind()
			return err
		}
		copied := copy(dst, d.page[at%PageInputs:])
		dst, at = dst[copied:], at+copied
	}
	return nil
}

func (d *Decoder) turnTo(page int) error {
	if page == d.current {
		return nil
	}
	if d.current = -1; page < d.nextPage {
		d.rewind()
	}
	for ; d.nextPage <= page; d.nextPage++ {
		start := d.nextPage * PageInputs
		n := min(PageInputs, d.n-start)
		d.page = slices.Grow(d.page[:0], n)[:n]
		if d.part.Predictor == Oracle && d.nextPage == page {
			d.oracle.fill(d.page, Slice(d.inputs, uint64(start), uint64(n)), d.mode)
		} else if d.part.Sparse {
			clear(d.page)
		}
		if err := d.addResiduals(start); err != nil {
			return err
		}
		if d.part.Predictor == Slope {
			d.slope = kernel.Accumulate(d.page, d.slope)
		}
		if d.part.Predictor != Oracle {
			d.value = kernel.Accumulate(d.page, d.value)
		}
	}
	if checksum(d.page) != d.part.Checksums[page] {
		return fmt.Errorf("page %d does not decode to the outputs that were recorded", page)
	}
	d.current = page
	return nil
}

func (d *Decoder) addResiduals(start int) error {
	if d.part.Sparse {
		return d.addSparse(uint64(start))
	}
	small := d.first[start:][:len(d.page)]
	if d.part.Predictor == Oracle {
		for i, r := range small {
			d.page[i] += uint32(int8(r))
		}
	} else {
		kernel.Widen(d.page, small)
	}
	for at := 0; ; at++ {
		found := bytes.IndexByte(small[at:], escape)
		if found < 0 {
			return nil
		}
		at += found
		r, err := d.nextResidual()
		if err != nil {
			return err
		}
		d.page[at] += r + escape // the escape byte itself was added as -128
	}
}

func (d *Decoder) addSparse(start uint64) error {
	for len(d.first) > 0 {
		gap, used := binary.Uvarint(d.first)
		if used <= 0 || gap >= MaxInputs {
			return errStreams
		}
		at := d.next + gap
		if at >= start+uint64(len(d.page)) {
			break
		}
		r, err := d.nextResidual()
		if err != nil {
			return err
		}
		d.page[at-start] += r
		d.first, d.next = d.first[used:], at+1
	}
	return nil
}

func (d *Decoder) nextResidual() (uint32, error) {
	r, used := binary.Varint(d.second)
	if used <= 0 {
		return 0, errStreams
	}
	d.second = d.second[used:]
	return uint32(r), nil
}
