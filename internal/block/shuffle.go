package block

// Shuffled returns the input that goes in place i when a block of n is run a second time, so that each input meets
// another lane, and neighbours that are far from it. It is a permutation of 0 to n-1.
func Shuffled(i, n int) int {
	const prime = 5003 // above Size, so it shares no factor with n
	return (i*prime + 1) % n
}
