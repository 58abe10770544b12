// Package git reads a user's repository, and bisects in a temporary working tree. It writes nothing to the user's.
package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/wire/child"
)

// Redirections are the variables that point git at a repository whatever the folder, as they do within a hook.
var Redirections = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}

// Repo is the top folder of a working tree.
type Repo string

// Find returns the repository that a folder is in, and the folder's path within it.
func Find(ctx context.Context, folder string) (r Repo, within string, err error) {
	found, err := Repo(folder).run(ctx, "rev-parse", "--show-toplevel", "--show-prefix")
	top, within, _ := strings.Cut(found, "\n")
	return Repo(filepath.FromSlash(top)), filepath.FromSlash(within), err
}

func (r Repo) runTo(ctx context.Context, output io.Writer, args ...string) error {
	settings := []string{"--no-optional-locks", "-c", "core.hooksPath=" + os.DevNull, "-c", "submodule.recurse=false", "-c", "log.showSignature=false"}
	command := exec.Command("git", append(settings, args...)...)
	var said bytes.Buffer
	command.Dir, command.Stdout, command.Stderr = string(r), output, &said
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(Redirections, name)
	})
	err := child.Run(ctx, command)
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("git %s failed: %s", args[0], strings.TrimSpace(fmt.Sprintf("%s (%v)", bytes.TrimSpace(said.Bytes()), err)))
	}
	return err
}

func (r Repo) run(ctx context.Context, args ...string) (string, error) {
	var output strings.Builder
	err := r.runTo(ctx, &output, args...)
	return strings.TrimSuffix(output.String(), "\n"), err
}

// Commit returns the hash and the subject of the commit that a name stands for.
func (r Repo) Commit(ctx context.Context, name string) (hash, subject string, err error) {
	if hash, err = r.run(ctx, "rev-parse", "--verify", "--end-of-options", name+"^{commit}"); err == nil {
		subject, err = r.run(ctx, "log", "-1", "--format=%s", hash, "--")
	}
	return hash, subject, err
}

// Changes returns a digest of how the tracked files differ from a commit, or "" if they do not. It leaves out some paths,
// which are relative to the top.
func (r Repo) Changes(ctx context.Context, commit string, except []string) (string, error) {
	// Unlike git diff, this never rewrites the index.
	args := []string{"diff-index", "--patch", "--full-index", "--ignore-submodules=untracked", commit, "--", "."}
	for _, path := range except {
		args = append(args, ":(exclude,literal)"+filepath.ToSlash(path))
	}
	hash := sha256.New()
	if err := r.runTo(ctx, hash, args...); err != nil || bytes.Equal(hash.Sum(nil), sha256.New().Sum(nil)) {
		return "", err
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}

// LastToChange returns the last commit up to a given one that changed a file, or "" if none did.
func (r Repo) LastToChange(ctx context.Context, upTo, path string) (string, error) {
	return r.run(ctx, "rev-list", "-1", upTo, "--", ":(literal)"+filepath.ToSlash(path))
}

// Ancestor returns the nearest commit from which both descend, which may be one of them.
func (r Repo) Ancestor(ctx context.Context, a, b string) (string, error) {
	return r.run(ctx, "merge-base", a, b)
}
