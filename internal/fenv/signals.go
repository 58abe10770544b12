//go:build amd64 || arm64

package fenv

import (
	"slices"

	"everyfloat.example/everyfloat/internal/block"
)

// signals is exception flags and errno, as the hardware and the C library have them.
type signals struct{ status, errno uint32 }

// The values of errno are the same on Linux, macOS and Windows.
const (
	edom   = 33
	erange = 34
	// untouched is no error's number, so it shows a call that sets errno even to 0.
	untouched = 0x7ead
)

const (
	exceptions = block.Inexact | block.Underflow | block.Overflow | block.DivideByZero | block.Invalid
	// shortestQuiet is the length from which reading flags once saves time.
	shortestQuiet = 256
)

var flagsOfStatus = func() (table [1 << len(exceptionAt)]block.Flags) {
	for status := range table {
		for bit, exception := range exceptionAt {
			table[status] |= exception * block.Flags(status>>bit&1)
		}
	}
	return table
}()

func statusOf(flags block.Flags) uint32 { return uint32(slices.Index(flagsOfStatus[:], flags)) }

func (s signals) flags() block.Flags {
	flags := flagsOfStatus[s.status%uint32(len(flagsOfStatus))]
	switch s.errno {
	case edom:
		flags |= block.EDOM
	case erange:
		flags |= block.ERANGE
	}
	return flags
}

// watch is what a [Foreign] keeps to read flags.
type watch struct {
	quiet [4]bool // in each mode, the last block signalled nothing that matters
	each  []signals
	spare []uint32
}

// CallWithFlags is [Foreign.Call], and also gives what each call signalled, perhaps without b.Ignored.
//
// Reading flags costs more than most calls, and they are sticky. So after a block that signalled nothing, they are read
// once for the whole of the next, and for each call only if that shows something.
func (f *Foreign) CallWithFlags(s State, b *block.Block, out []uint32, flags []block.Flags) error {
	if f.each == nil {
		f.each, f.spare = make([]signals, block.Size), make([]uint32, block.Size)
	}
	if !f.quiet[s.Mode] || b.N < shortestQuiet {
		_, err := f.callEach(s, b, out, flags)
		return err
	}
	raised, sure, err := f.callAll(s, b, out)
	if clear(flags); err != nil || raised == 0 && sure {
		return err
	}
	found, err := f.callEach(s, b, f.spare, flags)
	if err != nil || raised&^found == 0 {
		return err
	}
	// Either the function acts on flags that it did not raise, and will do so again, or it signals only now and then.
	again, _, err := f.callAll(s, b, f.spare)
	flags[0] |= raised &^ found &^ again
	return err
}

// callEach clears the flags before each call and reads them after it. It returns all that were raised.
func (f *Foreign) callEach(s State, b *block.Block, out []uint32, flags []block.Flags) (raised block.Flags, err error) {
	f.load(b, out)
	f.job.each = &f.each[:b.N][0]
	err = f.enter(s)
	for i, signalled := range f.each[:b.N] {
		flags[i] = signalled.flags()
		raised |= flags[i]
	}
	f.quiet[s.Mode] = raised&^b.Ignored == 0
	return raised, err
}

// callAll returns what the calls of a block left raised, and whether it is sure that none hid another's by clearing it.
// The last call to touch a flag either raises it, which a run from no flags shows, or clears it, which a run from it does.
func (f *Foreign) callAll(s State, b *block.Block, out []uint32) (raised block.Flags, sure bool, err error) {
	err = f.callFrom(signals{}, s, b, out)
	if raised = f.job.sticky.flags() &^ b.Ignored; err != nil || raised != 0 || f.job.sticky.errno != 0 {
		return raised, false, err
	}
	// Inexact is tried apart, since code like nearbyint's clears flags only if it finds that one clear.
	for _, tried := range [...]block.Flags{exceptions &^ block.Inexact &^ b.Ignored, block.Inexact &^ b.Ignored} {
		if tried == 0 {
			continue
		}
		start := signals{statusOf(tried), untouched}
		err = f.callFrom(start, s, b, f.spare)
		kept := f.job.kept&start.status == start.status
		if err != nil || !kept || f.job.sticky.errno != untouched {
			return 0, false, err
		}
	}
	return 0, true, nil
}

// callFrom runs a block with flags and errno set as given. The job then has them as the block left them.
func (f *Foreign) callFrom(start signals, s State, b *block.Block, out []uint32) error {
	f.load(b, out)
	f.job.once, f.job.sticky = 1, start
	return f.enter(s)
}
