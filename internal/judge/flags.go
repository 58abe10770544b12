package judge

import (
	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// IgnoredFlags returns flags that every call of the block may raise or not, in any mode.
func (e *Expected) IgnoredFlags(suite *suites.Suite) block.Flags {
	if sealed.Of(suite).Conduct&block.ExactFlags != 0 {
		return 0
	}
	if e.out.HasResidual && !e.surelyOrdinary() {
		out := e.outputs()
		for i, bits := range e.distinct() {
			if bits&^e.format.SignBit() <= e.format.LeastNormal()+1 && out.Residual[i] != 0 {
				return block.Inexact
			}
		}
	}
	return mostlyOptional
}

// ordinary reports whether a result is a normal float other than the least and the largest.
func ordinary(f *number.Format, bits uint32) bool {
	return bits&^f.SignBit()-(f.LeastNormal()+1) < f.Infinity()-1-(f.LeastNormal()+1)
}

// distinct returns the nearest results of a block with true values, or only the first if those are all the same.
func (e *Expected) distinct() []uint32 {
	nearest := e.outputs().Bits[ranges.Nearest]
	if e.uniform {
		return nearest[:1]
	}
	return nearest
}

// surelyOrdinary reports whether the results lie in one binade, which is neither the first nor the last of the normal ones.
func (e *Expected) surelyOrdinary() bool {
	if e.estimated || !e.out.HasResidual {
		return e.estimated && e.path.Exponent > 1
	}
	if e.binade == unknownBinade {
		e.binade = sharedBinade(e.format, e.distinct())
	}
	return e.binade > 1 && e.binade < e.format.Infinity()/e.format.LeastNormal()-1
}

const unknownBinade = ^uint32(0)

// sharedBinade returns the exponent field that all the floats have, or 0.
func sharedBinade(f *number.Format, list []uint32) uint32 {
	first, differ := list[0], uint32(0)
	for ; len(list) >= 4; list = list[4:] {
		differ |= (list[0] ^ first) | (list[1] ^ first) | ((list[2] ^ first) | (list[3] ^ first))
	}
	for _, bits := range list {
		differ |= bits ^ first
	}
	if differ&f.Infinity() != 0 {
		return 0
	}
	return first & f.Infinity() / f.LeastNormal()
}

// flags marks the calls whose exceptions or errno break Annex F.
func (j *Judge) flags(signalled []block.Flags) {
	conduct, alike := sealed.Of(j.rules.suite).Conduct, kernel.Uniform(signalled)
	var optional block.Flags
	if conduct&block.ExactFlags == 0 {
		optional = mostlyOptional
	}
	if optional != 0 && j.want.surelyOrdinary() && alike && signalled[0]&^optional == 0 {
		return
	}
	want, residual := j.want.Bits(j.mode), noResidual
	if j.want.out.HasResidual {
		residual = j.want.out.Residual
	}
	if alike && j.signalsAlike() {
		for _, kind := range j.wrongSignals(0, signalled[0]) {
			j.flagged(kind, signalled).SetFirst(j.b.N)
		}
		return
	}
	f := j.rules.result
	for i, flags := range signalled {
		// An ordinary result signals nothing but inexact.
		var inexact block.Flags
		if residual[i] != 0 || conduct&block.InexactIfChanged != 0 && uint64(want[i]) != j.rules.asRead(j.b.ArgsAt(i))[0] {
			inexact = block.Inexact
		}
		if f.IsFloat() && ordinary(f, want[i]) && (flags^inexact)&^optional == 0 {
			continue
		}
		for _, kind := range j.wrongSignals(i, flags) {
			j.flagged(kind, signalled).Set(i)
		}
	}
}

// signalsAlike reports whether the rule for the block's first call holds for all: they have the same results, and their
// one argument is of one kind.
func (j *Judge) signalsAlike() bool {
	first, last, f := uint32(j.b.First), uint32(j.b.First)+uint32(j.b.N)-1, number.Float32
	limit := j.rules.Limit
	return j.b.Args == nil && j.rules.args[0] == f && f.IsNormal(first) && f.IsNormal(last) && (limit == nil || limit.Domain == nil && limit.Standard == "") &&
		sealed.Of(j.rules.suite).Conduct&block.InexactIfChanged == 0 &&
		j.want.isUniform(j.mode) && kernel.Uniform(j.got) && j.signalsAt(0) == j.signalsAt(j.b.N-1)
}

func (j *Judge) signalsAt(i int) Signals {
	s := j.rules.AnnexF(j.b.ArgsAt(i), j.mode, j.got[i], j.want.at(j.mode, i))
	if !j.candidate.Errno || j.plan.Policy.NoErrno {
		return s.WithoutErrno()
	}
	return s
}

// wrongSignals returns the ways in which what the i'th call signalled is wrong. They are valid until the next call.
func (j *Judge) wrongSignals(i int, signalled block.Flags) []results.Kind {
	kinds := j.signalsAt(i).Mismatches(j.kinds[:], signalled)
	if len(kinds) == 0 {
		return nil
	}
	if args, t := j.b.ArgsAt(i), j.want.at(j.mode, i); j.rules.requiresNothing(&args, &t) {
		return nil
	}
	return kinds
}

func (j *Judge) flagged(kind results.Kind, signalled []block.Flags) *kernel.Mask {
	f := j.of(kind)
	if f.describe == nil {
		f.describe = func(i int, e *results.Example) { e.Note = j.signalsAt(i).Note(signalled[i]) }
	}
	return &f.mask
}
