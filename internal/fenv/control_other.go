//go:build !amd64 && !arm64

package fenv

import (
	"fmt"
	"runtime"
)

// On other CPUs only the default state is on offer.
const controlBits = 0

func get() uint64                 { return 0 }
func set(uint64)                  {}
func encode(State, uint64) uint64 { return 0 }
func decode(uint64) State         { return State{} }
func describe(uint64) string      { return "" }

func supports(s State) error {
	if s != (State{}) {
		return fmt.Errorf("the floating-point state cannot be set on %s", runtime.GOARCH)
	}
	return nil
}
