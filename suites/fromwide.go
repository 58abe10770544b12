package suites

import (
	"math/big"
	"math/bits"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// The conversions of a 64-bit integer in the current mode, on the integers that decide rounding.
//
// The indexes have every magnitude under 2^26. Then, as for [FromFloat64], come six places after each larger float32, and
// last a few significands in each binade, with each bit below them set alone. An int64 has all of these with each sign in turn.
var (
	FromInt64  = fromWide("i64_to_f32", nil, Int64, func(n int64) float32 { return float32(n) })
	FromUint64 = fromWide("u64_to_f32", []string{"ui64_to_f32"}, Uint64, func(n uint64) float32 { return float32(n) })
)

const (
	smallBits   = 26
	bitPatterns = 64 * 8 // in each binade
)

// integers is the magnitudes of one sign.
type integers struct{ binades uint64 } // from 2^smallBits up

func (t integers) inPlace() uint64 { return t.binades << 23 }
func (t integers) placed() uint64  { return 1<<smallBits + uint64(len(places))*t.inPlace() }

// size is a whole number of blocks, so that none has both signs.
func (t integers) size() uint64 { return t.placed() + (t.binades*bitPatterns/block.Size+1)*block.Size }

func (t integers) at(index uint64) uint64 {
	switch {
	case index < 1<<smallBits:
		return index
	case index < t.placed():
		p, float := &places[(index-1<<smallBits)/t.inPlace()], (index-1<<smallBits)%t.inPlace()
		return ((1<<23+float%(1<<23))*2+p.halves)<<(smallBits-24+float>>23) + uint64(p.nudge)
	}
	binade, pattern := (index-t.placed())/bitPatterns, (index-t.placed())%bitPatterns
	if binade >= t.binades { // the end of the range, and the magnitudes under it
		return 1<<(smallBits+t.binades) - pattern
	}
	// The 25 leading bits are a float32 or a midpoint, after an even or an odd one, at either end of the binade.
	lead, dropped := 1<<24+pattern%4+pattern&4/4*(1<<24-4), smallBits-24+binade
	return lead<<dropped + 1<<(pattern/8%dropped)
}

func fromWide(name string, aliases []string, arg Type, goFunc any) *Suite {
	t, signs := integers{64 - smallBits}, uint64(1)
	if arg == Int64 {
		t.binades, signs = 63-smallBits, 2
	}
	inEachSign := func(lo, hi uint64) (set ranges.Set) {
		for sign := range signs {
			set = set.Union(ranges.Span(sign*t.size()+lo, sign*t.size()+hi))
		}
		return set
	}
	s := &Suite{
		spec: Spec{
			Function: name, Args: []Type{arg}, Result: Float32, Mapping: "boundaries", Version: 1,
			Size: signs * t.size(), Sampled: true, About: "the integers that decide rounding, around every float32",
		},
		about: "convert from " + string(arg), aliases: aliases, conduct: block.Operator, goFunc: goFunc,
		value: func(args block.Args, prec uint) *big.Float {
			if arg == Int64 {
				return new(big.Float).SetPrec(max(prec, 1)).SetInt64(int64(args[0]))
			}
			return new(big.Float).SetPrec(max(prec, 1)).SetUint64(args[0])
		},
		ranges: []ranges.Range{class("small", "every magnitude under 2^26", inEachSign(0, 1<<smallBits))},
		hard: func() (hard []uint64) {
			for _, v := range inEachSign(t.placed(), t.size()) {
				for index := v.Lo; index < v.Hi; index += 7 {
					hard = append(hard, index)
				}
			}
			return hard
		},
	}
	for i, p := range places {
		start := 1<<smallBits + uint64(i)*t.inPlace()
		s.ranges = append(s.ranges, class(p.name, p.about, inEachSign(start, start+t.inPlace())))
	}
	s.ranges = append(s.ranges, class("bits", "each bit that may decide a rounding, and the ends of the range", inEachSign(t.placed(), t.size())))

	argsAt := func(index uint64) block.Args {
		if index >= t.size() {
			return block.Args{-t.at(index - t.size())}
		}
		return block.Args{t.at(index)}
	}
	*sealed.Of(s) = block.Function{
		Args: argsAt, Directs: true,
		FillArgs: func(first uint64, list []block.Args) {
			last := first + uint64(len(list)-1)
			if last%t.size() >= t.placed() || first/t.size() != last/t.size() || first%t.size()>>23 != last%t.size()>>23 {
				for i := range list {
					list[i] = argsAt(first + uint64(i))
				}
				return
			}
			n := argsAt(first)[0]
			step := argsAt(min(first+1, last))[0] - n
			for i := range list {
				list[i], n = block.Args{n}, n+step
			}
		},
		Truth: func(b *block.Block, modes []ranges.Mode, out *block.Outputs) { roundWide(b, arg == Int64, modes, out) },
	}
	return register(s)
}

func roundWide(b *block.Block, signed bool, modes []ranges.Mode, out *block.Outputs) {
	var proxies kernel.Lanes
	for at := 0; at < b.N; at += len(proxies) {
		some := b.Args[at:min(b.N, at+len(proxies))]
		for i := range some {
			n, sign := some[i][0], 1.0
			if signed && int64(n) < 0 {
				n, sign = -n, -1
			}
			// Rounding to odd leaves 53 bits or fewer.
			if bits.Len64(n) > 53 {
				n, sign = n>>11|min(n&0x7ff, 1), sign*0x1p11
			}
			proxies[i] = sign * float64(int64(n))
		}
		kernel.RoundProxies(out.Bits[ranges.Nearest][at:], out.Residual[at:], proxies[:len(some)])
	}
	roundEachWay(number.Float32, modes, out)
}
