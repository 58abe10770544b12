package opencl

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// unwritten fills the outputs before each launch. It is a result too, so where it remains a second launch must write it
// over its complement.
const unwritten uint32 = 0xf7f7f7f7

// running is the session of a built kernel.
type running struct {
	*queue
	info          session.Info
	width, group  int
	run           uintptr // the kernel
	outputs, list uintptr // its buffers
	args          []suites.Type
	columns       []uint32 // of the list in hand
}

func (s *running) Info() session.Info { return s.info }
func (s *running) Close() error       { return nil }

// runs is 2 if each block is also run shuffled.
func (s *running) runs() int { return min(s.info.Lanes, 2) }

func (s *running) Fill(b *block.Block, modes []ranges.Mode, out *block.Outputs) error {
	if b.Args != nil {
		if err := s.upload(b); err != nil {
			return err
		}
	}
	out.HasMoved = s.runs() > 1
	for _, m := range modes {
		// A GPU reports a kernel's fault in the status of a later call, and the fault is then traced to its input.
		if err := s.fillMode(b, m, [][]uint32{out.Bits[m], out.Moved[m]}[:s.runs()]); err != nil {
			return &results.Fault{Kind: results.Crash, Detail: err.Error()}
		}
	}
	return nil
}

// upload gives the device a column for each argument, and one more for the high half of one with 64 bits.
func (s *running) upload(b *block.Block) error {
	n := len(s.args) * b.N
	s.columns = slices.Grow(s.columns[:0], n)[:n]
	for k := range s.args {
		kernel.Column(s.columns[k*b.N:][:b.N], b, k)
	}
	for i := 0; i < b.N && isWide(s.args[0]); i++ {
		s.columns = append(s.columns, uint32(b.Args[i][0]>>32))
	}
	return s.write(s.list, block.Bytes(s.columns))
}

func (s *running) fillMode(b *block.Block, mode ranges.Mode, columns [][]uint32) error {
	if err := s.compute(b, mode, unwritten, columns); err != nil {
		return err
	}
	if !slices.ContainsFunc(columns, hasUnwritten) {
		return nil
	}
	second := [][]uint32{make([]uint32, b.N), make([]uint32, b.N)}[:len(columns)]
	if err := s.compute(b, mode, ^unwritten, second); err != nil {
		return err
	}
	for run, column := range columns {
		for i, bits := range column {
			if bits == unwritten && second[run][i] != unwritten {
				return fmt.Errorf("%s left an output unwritten", s.device.Name)
			}
		}
	}
	return nil
}

// hasUnwritten searches with the vector loop for floats. The mark is an ordinary number, equal to no other bits.
func hasUnwritten(column []uint32) bool {
	floats := unsafe.Slice((*float32)(unsafe.Pointer(&column[0])), len(column))
	return kernel.Find(floats, math.Float32frombits(unwritten)) < len(floats)
}

// compute runs a block over outputs that hold a mark, and reads a column for each run.
func (s *running) compute(b *block.Block, mode ranges.Mode, mark uint32, columns [][]uint32) error {
	err := cmp.Or(s.fill(s.outputs, mark, len(columns)*b.N), s.start(b, mode))
	for run := 0; run < len(columns) && err == nil; run++ {
		err = s.read(s.outputs, run*b.N, columns[run])
	}
	return err
}

// start launches the kernel. It takes a long block in parts of [block.Size], so what an input meets does not depend on
// how many parts were asked for. The shape of a group never changes, since PoCL compiles again for each.
func (s *running) start(b *block.Block, mode ranges.Mode) error {
	var listMask uint32
	if b.Args != nil {
		listMask = math.MaxUint32
	}
	for i, value := range []uint32{listMask, uint32(b.First), uint32(b.N), uint32(mode)} {
		if err := setArg(s.queue, s.run, 2+i, value); err != nil {
			return err
		}
	}
	atLeastOne := func(n, size int) int { return max((n+size-1)/size, 1) }
	groups := atLeastOne(min(b.N, block.Size), s.width*s.group)
	return s.launch(s.run, s.group, [3]int{groups * s.group, atLeastOne(b.N, block.Size), s.runs()})
}
