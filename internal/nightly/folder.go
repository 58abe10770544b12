package nightly

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/nightly/checkpoint"
	"everyfloat.example/everyfloat/internal/nightly/slurm"
	"everyfloat.example/everyfloat/runner"
)

// Plan is a plan file made ready to run. Its paths are absolute.
type Plan struct {
	File, Folder, Baselines string
	Build                   []string
	Checks                  []Check // with a build, empty until that has run
	Slurm                   slurm.Options

	file          *File
	startedAtHome bool // the command was run in the plan's folder
	jobs          int
	supervisor    []string
	made          made
	skipped       []string // the checks of "all" that an entry's options do not apply to
}

func (p *Plan) home() string { return filepath.Dir(p.File) }

// Check is one function of one entry.
type Check struct {
	Name string
	Gate Gate
	Keep checkpoint.Keep
	Plan runner.Plan
	// Optional is set under functions = "all", which leaves out what a source lacks.
	Optional bool
	// Command is the sweep without its modes and ranges, which are in Inputs.
	Command, Inputs []string
	bare            []string // Command with only the options that say what is called
}

func (c Check) id() string { return c.Name + "/" + c.Plan.Suite.Name() }

// fileIn returns the path of an entry's file for a function.
func fileIn(folder, name, function, extension string) string {
	return filepath.Join(folder, checkpoint.FileName(name), checkpoint.FileName(function)+extension)
}

func (c Check) fileIn(folder, extension string) string {
	return fileIn(folder, c.Name, c.Plan.Suite.Name(), extension)
}

// fingerprint changes with whatever in the plan file decides the work. Comments, gates and jobs do not.
func (p *Plan) fingerprint() string {
	var lines []string
	for _, c := range p.Checks {
		lines = append(lines, fmt.Sprintf("%q %q %q %q", c.id(), c.Keep, c.Command, c.Inputs))
	}
	if slices.Sort(lines); len(p.Build) > 0 {
		lines = append(lines, fmt.Sprintf("build %q", p.Build))
	}
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	return hex.EncodeToString(sum[:])
}

// What a plan's folder holds.
const (
	ownerFile    = "plan.txt"
	locksFolder  = "locks"
	workFolder   = "work"      // the shards of the unfinished night
	trashFolder  = "discarded" // work on its way out
	latestFolder = "latest"    // the last night, with its recordings
	nightsFolder = "nights"
	logsFolder   = "slurm"
	nightFile    = "night.json"
	buildFile    = "build.json" // in the work folder
	buildLog     = "build.log"
)

var ownNames = []string{
	ownerFile, locksFolder, workFolder, trashFolder, latestFolder, nightsFolder, logsFolder, buildLog, "baselines", ".gitignore", ".DS_Store",
}

const ignoreAllButBaselines = "/*\n!/baselines\n"

func (p *Plan) path(parts ...string) string {
	return filepath.Join(p.Folder, filepath.Join(parts...))
}

// take locks the folder. Shards share it, and all else has it alone.
func (p *Plan) take(ctx context.Context, shared bool) (release func(), err error) {
	if err := p.claim(); err != nil {
		return nil, err
	}
	return p.lock(ctx, "folder", shared)
}

func (p *Plan) lock(ctx context.Context, name string, shared bool) (release func(), err error) {
	release, err = checkpoint.Lock(ctx, p.path(locksFolder, name), shared)
	if errors.Is(err, checkpoint.ErrInUse) {
		err = fmt.Errorf("%w %s", checkpoint.ErrInUse, p.Folder)
	}
	return release, err
}

// claim marks the folder as this plan's, unless it is another plan's or holds a user's files.
func (p *Plan) claim() error {
	mine, err := filepath.Rel(p.Folder, p.File)
	if err != nil {
		mine = p.File
	}
	mine = filepath.ToSlash(mine)
	text, err := files.Head(p.path(ownerFile))
	owner := strings.TrimSuffix(string(text), "\n")
	switch {
	case owner == mine:
		return nil
	case err == nil:
		if !filepath.IsAbs(owner) {
			owner = p.path(owner)
		}
		own, _ := os.Stat(p.File)
		if other, err := os.Stat(owner); err == nil && other.Mode().IsRegular() && !os.SameFile(own, other) {
			return fmt.Errorf("%s is the folder of the plan %s; give this plan another, with folder = \"...\"", p.Folder, owner)
		}
	default:
		entries, _ := os.ReadDir(p.Folder) // writing to it will say what is wrong
		for _, e := range entries {
			if !slices.Contains(ownNames, e.Name()) && !strings.HasSuffix(e.Name(), ".partial") && p.path(e.Name()) != p.Baselines {
				return fmt.Errorf("%s holds other files, such as %s; give the plan a folder of its own", p.Folder, e.Name())
			}
		}
	}
	if !files.Exists(p.path(".gitignore")) {
		if err := writeBytes(p.path(".gitignore"), []byte(ignoreAllButBaselines)); err != nil {
			return err
		}
	}
	return writeBytes(p.path(ownerFile), []byte(mine+"\n"))
}

// discard removes a folder at one stroke, so that a kill cannot leave half of it in its place.
func (p *Plan) discard(folder string) error {
	if err := os.RemoveAll(p.path(trashFolder)); err != nil {
		return err
	}
	if err := os.Rename(folder, p.path(trashFolder)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(p.path(trashFolder))
}

func write(path string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return files.Write(path, fill)
}

func writeBytes(path string, data []byte) error {
	return write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func writeJSON(path string, value any) error {
	return write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", " ")
		return encoder.Encode(value)
	})
}

// Latest returns the last night that was finished, or whose build failed.
func (p *Plan) Latest() (*Night, error) {
	if n := p.failedBuild(); n != nil {
		return n, nil
	}
	n, err := ReadNight(p.path(latestFolder, nightFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no night of %s has been finished; run everyfloat nightly first", filepath.Base(p.File))
	}
	return n, err
}
