//go:build amd64 || arm64

package fenv

import (
	"runtime"
	"unsafe"

	"everyfloat.example/everyfloat/internal/block"
)

// Addresses of assembly routines in the C calling convention.
var loopEntry, multiplyEntry uintptr

// job is the one argument of the assembly loop, which knows its fields through go_asm.h.
type job struct {
	function uintptr
	n        uintptr
	out      *uint32
	first    uint64
	args     *block.Args // nil: count up from first
	lanes    uint64      // above 1: call on columns
	columns  [3]*uint32
	arity    uint64
	integer  uint64       // not 0: the result comes back in an integer register
	asBits   uint64       // not 0: the arguments go in integer registers
	raw      *Registers   // if not nil, there is one call, with these
	mark     uint32       // what the pointers lead to before each call
	wanted   *uint32      // if not nil, the call has a [Signature], and this is the word of gave to keep
	pointers [2]*uint32   // the integer registers after the first argument; the first is nil if the second argument goes there
	gave     [4][4]uint32 // the float register, the integer register, and what each pointer leads to, with room to spare
	each     *signals     // if not nil, gets what each call signals
	once     uint64       // not 0: the signals are read once, after the last call
	sticky   signals      // with once, what the first call starts with, and then what the last one leaves
	kept     uint32       // with once, the flags that are left in every status register
	errno    uintptr      // a function that returns the address of errno, or 0
	control  uint64
	after    uint64
	saved    uint64
	errnoAt  uintptr
	noErrno  uint64 // stands in for errno
}

// Foreign calls a C function over a block, entering C once. The state is set and restored on the C side, so no Go code
// runs in it. A Foreign serves one goroutine.
type Foreign struct {
	// Enter calls the C function at entry with one pointer argument.
	Enter func(entry uintptr, arg unsafe.Pointer)

	Function      uintptr
	IntegerArgs   bool // every argument goes in an integer register, and none in a float register
	IntegerResult bool
	Signature     *Signature // nil if the function takes one type and gives 32 bits
	Errno         uintptr    // the library's function that returns the address of errno, or 0

	job job
	watch
}

// Signature is that of a function whose first argument is a float. After its arguments come up to two pointers.
type Signature struct {
	IntegerSecond bool // the second argument is an integer
	Pointers      int
	Unwritten     uint32 // stored where they lead, before each call

	Wanted int  // 0 for what is returned, and from 1 for what a pointer leads to
	High   bool // the high half of a returned integer
}

// Call fills out with the function's results on b in the state s.
func (f *Foreign) Call(s State, b *block.Block, out []uint32) error {
	f.load(b, out)
	return f.enter(s)
}

func (f *Foreign) load(b *block.Block, out []uint32) {
	f.job = job{n: uintptr(b.N), out: &out[:b.N][0], first: b.First, errno: f.Errno}
	if b.Args != nil {
		f.job.args = &b.Args[:b.N][0]
	}
	if f.IntegerResult {
		f.job.integer = 1
	}
	if f.IntegerArgs {
		f.job.asBits = 1
	}
	if f.Signature != nil {
		f.job.prepare(f.Signature)
	}
}

// prepare gives a lone pointer both registers, since Windows takes the second of them if two floats come first.
func (j *job) prepare(s *Signature) {
	if j.pointers = [2]*uint32{&j.gave[2][0], &j.gave[1+max(s.Pointers, 1)][0]}; s.IntegerSecond {
		j.pointers[0] = nil
	}
	j.mark = s.Unwritten
	switch {
	case s.Wanted > 0:
		j.wanted = &j.gave[1+s.Wanted][0]
	case s.High:
		j.wanted = &j.gave[1][1]
	default:
		j.wanted = &j.gave[j.integer][0]
	}
}

// CallVector is Call for a function of vectors with 4, 8 or 16 lanes. Each argument has a column as long as out, whose
// length is a multiple of lanes. Out may be one of them.
func (f *Foreign) CallVector(s State, lanes int, columns [][]uint32, out []uint32) error {
	f.job = job{n: uintptr(len(out) / lanes), out: &out[0], lanes: uint64(lanes)}
	f.job.arity = uint64(len(columns))
	for i := range f.job.columns {
		f.job.columns[i] = &columns[min(i, len(columns)-1)][:len(out)][0]
	}
	return f.enter(s)
}

// Registers are the first three of each kind that take arguments.
type Registers struct{ Integers, Floats [3]uint64 }

// Probe calls the function once, and returns the two registers that may hold a result. Each starts as the first of its
// kind. If the function changes the state, that is undone and not reported.
func (f *Foreign) Probe(s State, r Registers) (integer, float uint64) {
	f.job = job{raw: &r}
	_ = f.enter(s)
	return r.Integers[0], r.Floats[0]
}

func (f *Foreign) enter(s State) error {
	f.job.function, f.job.control = f.Function, encode(s, get())
	f.Enter(loopEntry, unsafe.Pointer(&f.job))
	runtime.KeepAlive(f)
	return changed(f.job.control, f.job.after)
}

// Prove checks by arithmetic that Call puts C code in the state s, in each of [Modes].
func (f *Foreign) Prove(s State) error {
	multiply := &Foreign{Enter: f.Enter, Function: multiplyEntry}
	return prove(s, func(s State, x, y uint32) (uint32, error) {
		product := make([]uint32, 1)
		err := multiply.Call(s, &block.Block{N: 1, Args: []block.Args{{uint64(x), uint64(y)}}}, product)
		return product[0], err
	})
}
