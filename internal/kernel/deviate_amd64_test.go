//go:build amd64 && !purego

package kernel

import "testing"

func TestDeviateWithoutAVX512(t *testing.T) {
	defer func(was bool) { useAVX512 = was }(useAVX512)
	useAVX512 = false
	TestDeviateMeasuresEveryOutput(t)
}
