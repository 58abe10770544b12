// Package checkpoint runs sweeps and recordings so that they can go on after a kill, a reboot or a time budget.
package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/runner"
)

var (
	// ErrInUse marks a lock that another run holds. What it holds follows in the message.
	ErrInUse = errors.New("another run is using")
	// ErrStorage marks a failure of the disk, which says nothing about the candidate.
	ErrStorage = errors.New("cannot keep a checkpoint")
)

func storage(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrStorage, err)
}

// Budget is the time that a command may take. It lets one task finish however short it is, so that repeating a command
// always gets to the end. A nil budget has no limit.
type Budget struct {
	deadline time.Time
	used     bool
}

// NewBudget returns a budget that starts now, or nil for 0.
func NewBudget(limit time.Duration) *Budget {
	if limit == 0 {
		return nil
	}
	return &Budget{deadline: time.Now().Add(limit)}
}

func (b *Budget) check() error {
	if b != nil && b.used && !time.Now().Before(b.deadline) {
		return engine.ErrOutOfTime
	}
	return nil
}

func (b *Budget) afterTask() error {
	if b != nil {
		b.used = true
	}
	return b.check()
}

// lockPatience covers a run that is just ending.
const lockPatience = time.Second

// Lock takes the file at path, creating its folder, until release is called or the process ends in any way. Shared
// locks keep out only one that is not shared.
func Lock(ctx context.Context, path string, shared bool) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, storage(err)
	}
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666)) // NFS needs it writable
	try := lock.TryLockContext
	if shared {
		try = lock.TryRLockContext
	}
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	switch _, err := try(ctx, lockPatience/20); {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("%w %s", ErrInUse, filepath.Dir(path))
	case err != nil:
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return func() { _ = lock.Close() }, nil // the process's end releases it anyway
}

// FileName turns a user's name into one that is safe on every file system, and differs for different names.
func FileName(name string) string {
	var safe strings.Builder
	for i, c := range []byte(name) {
		plain := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_'
		if plain || (c == '.' || c == '-') && 0 < i && i < len(name)-1 {
			safe.WriteByte(c)
		} else {
			fmt.Fprintf(&safe, "+%02x", c)
		}
	}
	return safe.String()
}

var ownHash = sync.OnceValues(func() (string, error) {
	self, err := child.Program()
	if err != nil {
		return "", err
	}
	return files.Hash(self)
})

// programOf returns this program's hash if the oracle is the candidate, since then it is the library under test.
func programOf(plan runner.Plan) (string, error) {
	if !session.TraitsOf(plan.Candidate).Oracle {
		return "", nil
	}
	return ownHash()
}

var errOtherProgram = fmt.Errorf("%w: the candidate is the oracle of another build of everyfloat", runner.ErrCannotResume)
