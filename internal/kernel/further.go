package kernel

// Further marks, of up to 64 pairs of float32 outputs, those in which now lies further from want than was does, and those
// in which it lies nearer. It tells only of finite outputs with the sign of a finite want, both on one side of it.
func Further(was, now, want []uint32) (further, nearer uint64) {
	now, want = now[:len(was)], want[:len(was)]
	for i := len(was) - 1; i >= 0; i-- {
		a, b, w := was[i], now[i], want[i]
		stepsA, stepsB := int64(int32(a-w)), int64(int32(b-w))
		// The top bit of each term is set where a condition fails.
		notFinite := (a&magnitudeBits + binadeLength) | (b&magnitudeBits + binadeLength) | (w&magnitudeBits + binadeLength)
		tells := ^(uint64((a^w)|(b^w)|notFinite)<<32 | uint64(stepsA*stepsB-1))
		growth := stepsB*stepsB - stepsA*stepsA
		further, nearer = further<<1|tells&uint64(-growth)>>63, nearer<<1|tells&uint64(growth)>>63
	}
	return further, nearer
}
