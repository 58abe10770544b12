package client

import (
	"sync"
	"sync/atomic"
	"time"

	"everyfloat.example/everyfloat/internal/wire/child"
)

// A worker that stops inside a frame is given this many ticks. They are counted, and not read from the clock, so that a
// suspended process is not blamed.
const silentTicks = 10

var tick = time.Second

// silence reads from a worker, and kills it if it stops in the middle of a frame. Both ends would then wait for the
// other, and a short answer would be reported as a function that hangs.
type silence struct {
	process           *child.Process
	reads             atomic.Uint64
	forbidden, broken atomic.Bool
	stop              func()
}

func watchSilence(p *child.Process) *silence {
	done := make(chan struct{})
	s := &silence{process: p, stop: sync.OnceFunc(func() { close(done) })}
	ticker := time.NewTicker(tick)
	go func() {
		defer ticker.Stop()
		for last, still := uint64(0), 0; still < silentTicks; still++ {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			if now := s.reads.Load(); now != last || !s.forbidden.Load() {
				last, still = now, 0
			}
		}
		s.broken.Store(true)
		_ = p.Close() // the reader reports it
	}()
	return s
}

func (s *silence) Read(dst []byte) (int, error) {
	defer s.reads.Add(1)
	return s.process.Read(dst)
}

func (s *silence) forbid() { s.forbidden.Store(true) }
func (s *silence) allow()  { s.forbidden.Store(false) }
