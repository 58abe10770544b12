//go:build amd64 || arm64

package fenv

import (
	"errors"
	"math"
	"runtime"
	"strings"
	"sync"
	"testing"

	"everyfloat.example/everyfloat/ranges"
)

//go:noinline
func third(one float32) uint32 { return math.Float32bits(one / 3) }

const thirdNearest, thirdDown = 0x3eaaaaab, 0x3eaaaaaa

func TestEveryStateTakesEffect(t *testing.T) {
	for _, s := range []State{{}, {FlushToZero: true, DenormalsAreZero: true}} {
		if err := Prove(s); err != nil {
			t.Error(err)
		}
	}
}

func TestTheProofFailsWhereTheModeIsIgnored(t *testing.T) {
	err := prove(State{}, func(_ State, x, y uint32) (uint32, error) {
		return math.Float32bits(math.Float32frombits(x) * math.Float32frombits(y)), nil
	})
	if err == nil || !strings.Contains(err.Error(), "has no effect") {
		t.Fatalf("got %v", err)
	}
}

func TestAChangedRegisterIsReportedAndRestored(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	meddle := func() { set(encode(State{Mode: ranges.Down}, get())) }
	for _, err := range []error{Run(State{}, meddle), Guard(State{}, meddle)} {
		if _, ok := errors.AsType[*ChangedError](err); !ok || !strings.Contains(err.Error(), "from nearest to down") {
			t.Errorf("got %v", err)
		}
	}
	func() {
		defer func() { _ = recover() }()
		_ = Run(State{Mode: ranges.Down}, func() { panic("in a directed mode") })
	}()
	if got := third(1); got != thirdNearest {
		t.Fatalf("the thread was left in another mode: 1/3 is %08x", got)
	}
}

func TestAModeHoldsAndDoesNotSpreadUnderPreemption(t *testing.T) {
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 20 {
				held := true
				err := Run(State{Mode: ranges.Down}, func() {
					for range 50 {
						runtime.Gosched()
						held = held && third(1) == thirdDown
					}
				})
				if err != nil || !held || third(1) != thirdNearest {
					t.Errorf("held %v, then 1/3 was %08x: %v", held, third(1), err)
				}
			}
			runtime.GC()
		})
	}
	group.Wait()
}
