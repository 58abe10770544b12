package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Tree is a working tree in a clone that borrows the user's objects. One made by git worktree would be listed in the
// user's repository, and stay listed after a kill.
type Tree struct {
	Repo
	from Repo
}

// NewTree makes a tree in a new folder, with nothing checked out. Removing the folder leaves no trace.
func (r Repo) NewTree(ctx context.Context, folder string) (Tree, error) {
	_, err := r.run(ctx, "clone", "--quiet", "--shared", "--no-checkout", "--", string(r), folder)
	return Tree{Repo(folder), r}, err
}

// Checkout leaves the files of a commit and no others. It fills the submodules that the user has checked out from the
// user's copies, so it needs no network.
func (t Tree) Checkout(ctx context.Context, commit string) error {
	// Every file goes first: git clean does not look inside a submodule's folder.
	entries, err := os.ReadDir(string(t.Repo))
	for _, e := range entries {
		if e.Name() != ".git" {
			err = cmp.Or(err, os.RemoveAll(filepath.Join(string(t.Repo), e.Name())))
		}
	}
	if err != nil {
		return err
	}
	if _, err := t.run(ctx, "checkout", "--quiet", "--force", "--detach", commit); err != nil {
		return err
	}
	listing, err := t.run(ctx, "ls-files", "--stage", "-z")
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(listing, "\x00") {
		about, path, _ := strings.Cut(entry, "\t")
		if pinned, isSubmodule := strings.CutPrefix(about, "160000 "); isSubmodule {
			if err := t.fillSubmodule(ctx, path, strings.Fields(pinned)[0]); err != nil {
				return fmt.Errorf("the submodule %s: %w", path, err)
			}
		}
	}
	return nil
}

func (t Tree) fillSubmodule(ctx context.Context, path, commit string) error {
	theirs := filepath.Join(string(t.from), path)
	if _, err := os.Stat(filepath.Join(theirs, ".git")); os.IsNotExist(err) {
		return nil
	}
	inner, err := Repo(theirs).NewTree(ctx, filepath.Join(string(t.Repo), path))
	if err != nil {
		return err
	}
	return inner.Checkout(ctx, commit)
}

// Mark is what git bisect is told of a commit.
type Mark string

// The marks.
const (
	Good Mark = "good"
	Bad  Mark = "bad"
	Skip Mark = "skip"
)

// Bisect calls test on the commits that git bisect chooses between a bad commit and a good ancestor. It returns those that
// may be the first bad one, newest first. There are several only if some were skipped.
func (t Tree) Bisect(ctx context.Context, good, bad string, test func(commit string) (Mark, error)) ([]string, error) {
	tested := []string{bad}
	_, failure := t.run(ctx, "bisect", "start", "--no-checkout", bad, good, "--")
	for {
		// What is left is read from the references, since git's own words differ between releases and languages.
		listed, err := t.run(ctx, "rev-list", "--topo-order", "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*", "--")
		if err != nil {
			return nil, cmp.Or(failure, err)
		}
		left := strings.Fields(listed)
		if !slices.ContainsFunc(left, func(commit string) bool { return !slices.Contains(tested, commit) }) {
			return left, nil
		}
		next, err := t.run(ctx, "rev-parse", "BISECT_HEAD")
		if err := cmp.Or(failure, err); err != nil {
			return nil, err
		}
		if slices.Contains(tested, next) {
			return nil, fmt.Errorf("git bisect chose %s twice", next)
		}
		mark, err := test(next)
		if err != nil {
			return nil, err
		}
		tested = append(tested, next)
		_, failure = t.run(ctx, "bisect", string(mark), next) // it also fails when only skipped commits are left
	}
}
