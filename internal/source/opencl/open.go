package opencl

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"runtime"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/wire"
	"everyfloat.example/everyfloat/results"
)

// optionsVariable is the setting that holds the options of a build.
const optionsVariable = "CLFLAGS"

// widestGroup fills a GPU's units, and costs a CPU little for a short list.
const widestGroup = 256

// openHere loads the driver in this process, which serves nothing else.
func (t target) openHere(c call, request *session.Request) (session.Session, error) {
	if request.Environment.X87Precision != 0 {
		return nil, fmt.Errorf("OpenCL cannot run with %s", request.Environment)
	}
	q, err := newQueue(t.device)
	if err != nil {
		return nil, err
	}
	if c.needsDouble() && !slices.Contains(strings.Fields(q.device.extensions), "cl_khr_fp64") {
		return nil, fmt.Errorf("%w: %s has no float64", session.ErrLacks, q.device.Name)
	}
	s := &running{queue: q, args: c.spec.Args, width: max(c.width, 1), info: session.Info{Modes: c.modes, Live: true, Lanes: c.lanes(), LongestBlock: wire.MaxBatch}}
	s.info.Side = results.Side{Source: t.String(), Origin: t.origin(c, q.device)}
	program, err := t.build(q, c, &s.info)
	if err != nil {
		return nil, err
	}
	if err := s.prepare(program); err != nil {
		return nil, err
	}
	return s, s.prove(program, request.Environment)
}

// claimName builds only after a file that is sound and does not use the name, which tells a missing function from an error.
const claimName = `#ifdef %[1]s
#error
#endif
typedef struct { int i; } %[1]s;
__kernel void everyfloat_run(__global int *unused) {}
`

func (t target) build(q *queue, c call, info *session.Info) (_ uintptr, err error) {
	options := t.with.Get(optionsVariable)
	var file userFile
	if t.file != "" {
		if file, err = readFile(t.file, options, &info.Side.Origin); err != nil {
			return 0, err
		}
		options, info.Notes = file.options(options), file.notes
	}
	code, err := c.program(file.code)
	if err != nil {
		return 0, err
	}
	program, err := q.build(code, options)
	if err == nil {
		return program, nil
	}
	if t.file != "" {
		if _, taken := q.build(file.code+fmt.Sprintf(claimName, c.symbol), options); taken == nil {
			return 0, fmt.Errorf("%w: %s has no function %s", session.ErrLacks, t.file, c.symbol)
		}
	}
	return 0, fmt.Errorf("cannot build a call of %s for %s: %w", c.signature(c.symbol), q.device.Name, err)
}

// prepare makes the buffers and the kernel, and launches it on no input. A driver may finish compiling only then, and
// that time must not be blamed on an input.
func (s *running) prepare(program uintptr) (err error) {
	if s.outputs, err = s.create("clCreateBuffer", s.context, clMemReadWrite, uintptr(s.runs()*4*wire.MaxBatch), 0); err != nil {
		return err
	}
	if s.list, err = s.create("clCreateBuffer", s.context, clMemReadOnly, uintptr(len(argNames)*4*wire.MaxBatch), 0); err != nil {
		return err
	}
	if s.run, err = s.kernel(program, "everyfloat_run", s.outputs, s.list); err != nil {
		return err
	}
	largest, err := s.largestGroup(s.run)
	if err != nil {
		return err
	}
	s.group = 1 << (bits.Len(uint(max(min(largest, widestGroup), 1))) - 1)
	return cmp.Or(s.fill(s.list, 0, block.Size), s.start(&block.Block{}, 0), s.read(s.list, 0, make([]uint32, 1)))
}

// prove finds by arithmetic how the device rounds and flushes under the program's options.
func (s *running) prove(program uintptr, wanted results.Environment) error {
	operands := []float32{1, 0x3p-25, -1, -0x3p-25, 0x1p-126, 0.5, 0x1p-127, 4}
	defer runtime.KeepAlive(operands)
	var got [4]uint32
	probe, err := s.kernel(program, "everyfloat_probe", s.outputs, s.list)
	if err != nil {
		return err
	}
	if err := cmp.Or(s.write(s.list, block.Bytes(operands)), s.fill(s.outputs, unwritten, len(got)),
		s.launch(probe, 1, [3]int{1, 1, 1}), s.read(s.outputs, 0, got[:])); err != nil {
		return err
	}
	if got[0] != math.Float32bits(1+0x1p-23) || got[1] != math.Float32bits(-1-0x1p-23) {
		return fmt.Errorf("%s does not round sums to nearest: it gave %08x and %08x for ±(1 + 0.75 ULP)", s.device.Name, got[0], got[1])
	}
	has := results.Environment{FlushToZero: got[2] == 0, DenormalsAreZero: got[3] == 0}
	asked := results.Environment{FlushToZero: wanted.FlushToZero, DenormalsAreZero: wanted.DenormalsAreZero}
	switch {
	case asked == has:
	case asked == results.Environment{}:
		s.info.Notes = append(s.info.Notes, fmt.Sprintf("%s flushes subnormals, as with %s", s.device.Name, has))
	case has == results.Environment{}:
		return fmt.Errorf("cannot run with %s: %s keeps subnormals; %s=-cl-denorms-are-zero asks it to flush them", asked, s.device.Name, optionsVariable)
	default:
		return fmt.Errorf("cannot run with %s: %s runs with %s", asked, s.device.Name, has)
	}
	return nil
}
