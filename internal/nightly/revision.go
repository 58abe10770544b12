package nightly

import (
	"context"
	"fmt"
	"path/filepath"

	"everyfloat.example/everyfloat/internal/nightly/checkpoint"
	"everyfloat.example/everyfloat/internal/nightly/git"
	"everyfloat.example/everyfloat/runner"
)

func (r *Revision) String() string {
	if r == nil {
		return "no known revision"
	}
	text := fmt.Sprintf("%.12s (%s)", r.Commit, r.Subject)
	if r.Modified {
		text += " with uncommitted changes"
	}
	return text
}

// checkout returns the revision that is checked out, and a text that changes with any tracked file. Both are empty where
// git cannot tell.
func (p *Plan) checkout(ctx context.Context) (*Revision, string) {
	repo, home, err := git.Find(ctx, p.home())
	if err != nil {
		return nil, ""
	}
	r := new(Revision)
	if r.Commit, r.Subject, err = repo.Commit(ctx, "HEAD"); err != nil {
		return nil, ""
	}
	var baselines []string // accepting a night changes no code
	for _, e := range p.file.Entries {
		if path, ok := p.inRepo(home, filepath.Join(p.Baselines, checkpoint.FileName(e.Name))); ok {
			baselines = append(baselines, path)
		}
	}
	changes, err := repo.Changes(ctx, r.Commit, baselines)
	if err != nil {
		return nil, ""
	}
	r.Modified = changes != ""
	return r, r.Commit + changes
}

// inRepo returns an absolute path as it is from the top of the repository, in which home is the plan's folder.
func (p *Plan) inRepo(home, path string) (_ string, ok bool) {
	path, err := filepath.Rel(p.home(), path)
	path = filepath.Join(home, path)
	return path, err == nil && filepath.IsLocal(path)
}

// nameRevision gives a night the revision of its shards. Without a build a commit need not change the code, so shards of
// different ones are left for their origins to tell apart.
func (p *Plan) nameRevision(n *Night, states []shardState) error {
	n.Revision = states[0].Revision
	for i, state := range states {
		if state.Revision.String() == n.Revision.String() {
			continue
		}
		mixed := fmt.Sprintf("shard 1/%d ran at %s and shard %d/%[1]d at %[4]s", len(states), n.Revision, i+1, state.Revision)
		if len(p.Build) > 0 {
			return fmt.Errorf("%w: %s", runner.ErrCannotResume, mixed)
		}
		n.Revision, n.Notes = nil, append(n.Notes, mixed+", so the night names no revision")
		break
	}
	return nil
}
