package nightly

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/nightly/checkpoint"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/terminal"
	"everyfloat.example/everyfloat/internal/text/textfile"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
)

// How much of a failed build's output is reported.
const shownLines, shownLineBytes = 40, 400

// ErrBuild marks a build that failed. The end of its output follows the first line of the message.
var ErrBuild = errors.New("the build failed")

// made says where the code that a shard sweeps came from.
type made struct {
	Revision *Revision `json:"revision,omitempty"`
	Built    time.Time `json:"built,omitzero"`
	// Checkout is as the build left it, since a build may rewrite tracked files.
	Checkout string `json:"checkout,omitempty"`
}

// buildRecord lets the shards in one folder share a build. It exists only while the last build there has succeeded.
type buildRecord struct {
	made
	Commands []string          `json:"commands"`
	Shards   int               `json:"shards"`
	Files    map[string]string `json:"files_sha256"`
}

// build runs the plan's commands in its folder, up to the first that fails.
func (p *Plan) build(ctx context.Context, log io.Writer) error {
	if err := errors.Join(os.RemoveAll(p.path(workFolder, buildFile)), os.MkdirAll(p.Folder, 0o777)); err != nil {
		return err
	}
	output, err := os.Create(p.path(buildLog))
	if err != nil {
		return err
	}
	defer output.Close()
	for _, line := range p.Build {
		shown := strings.Join(strings.Fields(line), " ")
		fmt.Fprintf(log, "Building: %s\n", shown)
		command := child.Shell(line)
		command.Dir, command.Stdout, command.Stderr = p.home(), output, output
		if err := child.Run(ctx, command); ctx.Err() != nil {
			return fmt.Errorf("stopped in the build: %w", context.Cause(ctx))
		} else if err != nil {
			return fmt.Errorf("%w (%w): %s%s", ErrBuild, err, shown, endOf(output.Name()))
		}
	}
	return nil
}

// endOf returns the last lines of a log, each after a newline.
func endOf(path string) (end string) {
	text, _ := files.Tail(path) // the failure matters more than its log
	lines := strings.FieldsFunc(string(text), func(c rune) bool { return c == '\n' || c == '\r' })
	if len(lines) > shownLines {
		lines, end = lines[len(lines)-shownLines:], "\n..."
	}
	for _, line := range lines {
		if len(line) > shownLineBytes {
			line = strings.ToValidUTF8(line[:shownLineBytes], "") + "..."
		}
		end += "\n" + terminal.Escape(line)
	}
	return end
}

// ready builds for a shard, unless again is false and the night's build still stands. Until release is called, no other
// shard builds over it.
func (p *Plan) ready(ctx context.Context, s results.Shard, restart Restart, again bool, log io.Writer) (release func(), err error) {
	if len(p.Build) == 0 {
		p.made.Revision, _ = p.checkout(ctx)
		return func() {}, nil
	}
	endTurn, err := p.waitFor(ctx, "build")
	if err != nil {
		return nil, err
	}
	defer endTurn()
	revision, checkout := p.checkout(ctx)
	state := p.state(s, "")
	if restart == Resume && checkout != "" && state.Checkout != "" && checkout != state.Checkout {
		return nil, fmt.Errorf("%w: the checkout has changed since the unfinished night was built from %s", runner.ErrCannotResume, state.Revision)
	}
	// Of shards that all restart, the first builds. The others find a build that is newer than their work.
	if record, ok := p.standingBuild(s, checkout); ok && !again && (restart != RestartAll || !state.Built.Equal(record.Built)) {
		fmt.Fprintf(log, "Using this night's build of %s UTC.\n", record.Built.Format(time.DateTime))
		p.made, err = record.made, p.readChecks(ctx)
	} else {
		p.made = made{Revision: revision, Built: time.Now().UTC()}
		err = p.buildFor(ctx, s, restart, log)
	}
	if err != nil {
		return nil, err
	}
	return p.lock(ctx, "built", true)
}

func (p *Plan) waitFor(ctx context.Context, lock string) (release func(), err error) {
	for {
		if release, err = p.lock(ctx, lock, false); err != nil && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if !errors.Is(err, checkpoint.ErrInUse) {
			return release, err
		}
	}
}

// standingBuild returns the unfinished night's build, if neither its sources nor its files are known to have changed. A
// node with no git cannot tell about the sources.
func (p *Plan) standingBuild(s results.Shard, checkout string) (r buildRecord, ok bool) {
	text, err := textfile.ReadResult(p.path(workFolder, buildFile), maxNightMiB)
	if err != nil || json.Unmarshal([]byte(text), &r) != nil {
		return r, false
	}
	for path, was := range r.Files {
		if now, _ := files.Hash(path); now != was {
			return r, false
		}
	}
	return r, p.IsUnderWay() && r.Shards == s.Count && slices.Equal(r.Commands, p.Build) && (checkout == "" || checkout == r.Checkout)
}

// buildFor leaves a failure in the shard's state, where a merge on any machine finds it.
func (p *Plan) buildFor(ctx context.Context, s results.Shard, restart Restart, log io.Writer) error {
	release, err := p.lock(ctx, "built", false)
	if err != nil {
		return fmt.Errorf("%w, and sweeps an earlier build", err)
	}
	defer release()
	state := p.state(s, "")
	if restart == RestartAll || state.Fingerprint == "" {
		if err := os.RemoveAll(p.shardFolder(s)); err != nil {
			return err
		}
		state = p.state(s, "")
	}
	if state.FailedBuild != nil { // so that the history has this night after that one
		state.Started = p.made.Built
	}
	state.Done, state.FailedBuild = false, nil
	if err := p.setState(s, state); err != nil {
		return err
	}
	if err := p.build(ctx, log); errors.Is(err, ErrBuild) {
		state.FailedBuild = p.Unfinished(err)
		return errors.Join(err, p.setState(s, state))
	} else if err != nil {
		return err
	}
	after, checkout := p.checkout(ctx)
	if before := p.made.Revision; before != nil && after != nil && before.Commit != after.Commit {
		return fmt.Errorf("the checkout went from %s to %s during the build; update it before the nightly, not within it", before, after)
	}
	p.made.Checkout = checkout
	if err := p.readChecks(ctx); err != nil {
		return err
	}
	return writeJSON(p.path(workFolder, buildFile), buildRecord{p.made, p.Build, s.Count, p.hashSources()})
}

// hashSources hashes the files that the sources name, except the system's, which may differ between nodes.
func (p *Plan) hashSources() map[string]string {
	hashes := map[string]string{}
	for _, c := range p.Checks {
		for _, t := range []session.Traits{session.TraitsOf(c.Plan.Candidate), session.TraitsOf(c.Plan.Reference)} {
			for _, path := range append([]string{t.File}, t.Command...) {
				info, err := os.Stat(path)
				if err == nil && info.Mode().IsRegular() && hashes[path] == "" && (!filepath.IsAbs(path) || strings.HasPrefix(path, p.home())) {
					hashes[path], _ = files.Hash(path) // the sweep reports a file that cannot be read
				}
			}
		}
	}
	return hashes
}

// failedBuild returns the night of the first shard whose build failed, or nil.
func (p *Plan) failedBuild() *Night {
	for _, s := range p.begun() {
		if n := p.state(s, "").FailedBuild; n != nil && n.Unfinished != "" {
			return n
		}
	}
	return nil
}

// storeFailedBuild makes such a night the last one. Only the shards that have swept are kept.
func (p *Plan) storeFailedBuild(n *Night) error {
	staging := p.path(workFolder, latestFolder)
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	if err := p.store(n, staging); err != nil {
		return err
	}
	for _, s := range p.begun() {
		if p.state(s, "").Fingerprint == "" {
			if err := os.RemoveAll(p.shardFolder(s)); err != nil {
				return err
			}
		}
	}
	return nil
}

// endedBy returns the error that ended a whole night, and first stores the night if that is a failed build.
func (p *Plan) endedBy(err error) error {
	if errors.Is(err, ErrBuild) {
		return errors.Join(err, p.storeFailedBuild(p.Unfinished(err)))
	}
	return err
}
