//go:build amd64 && !purego

package kernel

import "testing"

func TestDrawsWithoutAVX512(t *testing.T) {
	defer func(was *drawLoops) { vectorDraws = was }(vectorDraws)
	vectorDraws = &usualDraws
	TestDrawsMatchTheirTwins(t)
}
