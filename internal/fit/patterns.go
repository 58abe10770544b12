package fit

// Bit patterns of float32.
const (
	Half   = 0x3f000000
	One    = 0x3f800000
	Binade = 1 << 23 // how many patterns one holds
)
