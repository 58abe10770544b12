package results

import (
	"fmt"
	"math/bits"
	"slices"

	"everyfloat.example/everyfloat/internal/text/words"
)

// Kind is a kind of mismatch. Its name is what is stored.
type Kind string

// The kinds. Results more than one step from the reference have the kinds that [StepsKind] gives.
const (
	NaNForNumber      Kind = "nan-for-number"
	NumberForNaN      Kind = "number-for-nan"
	OtherNaN          Kind = "nan-bits"
	InfinityForNumber Kind = "infinity-for-number"
	NumberForInfinity Kind = "number-for-infinity" // or the other infinity
	ZeroSign          Kind = "zero-sign"
	Flushed           Kind = "flushed-subnormal"
	WrongSign         Kind = "wrong-sign" // neither is zero
	OneHigh           Kind = "1-ulp-high"
	OneLow            Kind = "1-ulp-low"

	Position     Kind = "position"      // the result depends on its place or its neighbours in a slice or vector
	TwoAnswers   Kind = "two-answers"   // a second call gave another result
	NotMonotonic Kind = "not-monotonic" // out of order with the result for the input before
	MissingFlag  Kind = "missing-flag"
	SpuriousFlag Kind = "spurious-flag"
	WrongErrno   Kind = "errno"
	OtherDigest  Kind = "digest" // somewhere in a block; these count blocks, not inputs

	// These pass, and are only remarked on.
	Moved       Kind = "moved"         // the result depends on its place or its neighbours, and stays within the limit
	OutOfBounds Kind = "out-of-bounds" // it is within the limit, and beyond all values that the function has
)

// stepKinds[n] is the kind of distances that have n bits.
var stepKinds = func() (byLength [33]Kind) {
	for n := 2; n < len(byLength); n++ {
		byLength[n] = Kind(fmt.Sprintf("%d-%d-ulp", uint64(1)<<(n-1), uint64(1)<<n-1))
	}
	return byLength
}()

// kinds is the order in which results list them.
var kinds = slices.Concat(
	[]Kind{NaNForNumber, NumberForNaN, OtherNaN, InfinityForNumber, NumberForInfinity, ZeroSign, Flushed, WrongSign, OneHigh, OneLow},
	stepKinds[2:],
	[]Kind{Position, TwoAnswers, NotMonotonic, MissingFlag, SpuriousFlag, WrongErrno, OtherDigest, Moved, OutOfBounds},
)

// StepsKind returns the kind of a result that is steps above the reference, which is not 0: [OneHigh], [OneLow],
// "2-3-ulp", "4-7-ulp" and so on.
func StepsKind(steps int64) Kind {
	switch steps {
	case 1:
		return OneHigh
	case -1:
		return OneLow
	}
	return stepKinds[bits.Len64(uint64(max(steps, -steps)))]
}

// UnmarshalText reads a kind's name.
func (k *Kind) UnmarshalText(text []byte) error {
	if *k = Kind(text); slices.Contains(kinds, *k) {
		return nil
	}
	names := make([]string, len(kinds))
	for i, known := range kinds {
		names[i] = string(known)
	}
	return words.Unknown("kind of mismatch", string(text), names)
}
