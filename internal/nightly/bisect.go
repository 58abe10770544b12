package nightly

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/nightly/git"
	"everyfloat.example/everyfloat/internal/request/sources"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
)

// Bisection asks which commit changed a check's bits. Its names may be empty: the check is then the first that changed
// in the last night, Good is its baseline's revision, and Bad is that night's.
type Bisection struct {
	Check, Good, Bad string
	Log              io.Writer // for a line on each commit
}

// bisector tests commits with today's plan and baseline, which need not be in any of them.
type bisector struct {
	plan    *Plan // of the one entry, and moved into the tree once there is one
	changed Outcome
	part    Part
	source  session.Traits
	log     io.Writer

	repo git.Repo
	home string // the plan's folder within the repository
	tree git.Tree
	seen map[string]Outcome // by commit
	bad  string             // the commit whose outputs are looked for
}

// Bisect finds the commit, and names it on w. It is an error if commits that cannot be tested leave a choice.
func (p *Plan) Bisect(ctx context.Context, ask Bisection, w io.Writer) (err error) {
	if len(p.Build) == 0 {
		return errors.New(`bisect must build each commit, and the plan has no build key; add one such as build = "make" at its top`)
	}
	n, err := p.lastSwept()
	if err != nil {
		return err
	}
	b, err := p.newBisector(ctx, n, ask)
	if err != nil {
		return err
	}
	good, bad, err := b.ends(ctx, n, ask)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "everyfloat-bisect-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.Chdir(p.home()), os.RemoveAll(scratch)) }()
	if b.tree, err = b.repo.NewTree(ctx, filepath.Join(scratch, "tree", filepath.Base(string(b.repo)))); err != nil {
		return err
	}
	b.plan.File, b.plan.Folder = filepath.Join(string(b.tree.Repo), b.home, filepath.Base(p.File)), filepath.Join(scratch, "nightly")
	for _, name := range git.Redirections { // or the build's own git commands would reach the user's checkout
		os.Unsetenv(name)
	}
	b.bad = bad.Commit
	if err := b.verify(ctx, good, bad); err != nil {
		return err
	}
	first, err := b.tree.Bisect(ctx, good.Commit, bad.Commit, func(commit string) (git.Mark, error) {
		mark, _ := b.test(ctx, commit) // the log says why one is skipped
		return mark, context.Cause(ctx)
	})
	if err != nil {
		return err
	}
	return b.conclude(ctx, first, w)
}

// lastSwept returns the last night, or the one before any whose build failed.
func (p *Plan) lastSwept() (*Night, error) {
	n, err := p.Latest()
	stored, _ := os.ReadDir(p.path(nightsFolder)) // there may be none
	for i := len(stored) - 1; i >= 0 && err == nil && n.Unfinished != ""; i-- {
		if name := stored[i].Name(); filepath.Ext(name) == ".json" {
			n, err = ReadNight(p.path(nightsFolder, name))
		}
	}
	return n, err
}

func (p *Plan) newBisector(ctx context.Context, n *Night, ask Bisection) (b *bisector, err error) {
	changed := slices.Clone(n.Checks)
	if ask.Check != "" {
		if changed, err = n.choose([]string{ask.Check}); err != nil {
			return nil, err
		}
	}
	if changed = slices.DeleteFunc(changed, func(o Outcome) bool { return !o.Changed() }); len(changed) == 0 {
		return nil, fmt.Errorf("no bit of %s differed from its baseline in %s, so there is nothing to bisect", cmp.Or(ask.Check, "any check"), n.Title())
	}
	b = &bisector{changed: changed[max(0, slices.IndexFunc(changed, Outcome.BreaksBaseline))], log: ask.Log, seen: map[string]Outcome{}}
	if len(changed) > 1 {
		fmt.Fprintf(b.log, "%d checks changed. This follows %s; name another as NAME/FUNC.\n", len(changed), b.changed.ID())
	}
	if p.acceptedFor(b.changed).Recording == b.changed.Recording {
		return nil, fmt.Errorf("the change of %s has been accepted, so its baseline no longer has the earlier bits", b.changed.ID())
	}
	if b.repo, b.home, err = git.Find(ctx, p.home()); err != nil {
		return nil, fmt.Errorf("bisect needs the plan to be in a git repository: %w", err)
	}
	if b.plan, err = p.only(b.changed.ID()); err != nil {
		return nil, err
	}
	if b.part, err = p.changedPart(b.changed); err != nil {
		return nil, err
	}
	return b, b.refuseFixedPaths()
}

// refuseFixedPaths comes before any build, which with such a path might write to the user's checkout.
func (b *bisector) refuseFixedPaths() error {
	name := b.changed.Result.Candidate.Source
	if candidate, err := sources.Parse(name); err == nil { // a model may not have been built here
		b.source = session.TraitsOf(candidate)
	}
	if file := b.source.File; file != "" && (filepath.IsAbs(file) || !filepath.IsLocal(filepath.Join(b.home, file))) {
		return fmt.Errorf("%s is not a relative path within the repository, so every commit would test the same file", name)
	}
	for _, text := range append([]string{name}, b.plan.Build...) {
		for _, folder := range []string{string(b.repo), b.plan.home()} {
			if regexp.MustCompile(`(^|[\s"'=:]|-[A-Za-z])` + regexp.QuoteMeta(folder) + `($|[\s"'/\\;&])`).MatchString(text) {
				return fmt.Errorf("%q names your checkout by its absolute path, so every commit would use the same files; write it relative to the plan", text)
			}
		}
	}
	return nil
}

func (b *bisector) revision(ctx context.Context, name string) (r *Revision, err error) {
	r = new(Revision)
	if r.Commit, r.Subject, err = b.repo.Commit(ctx, name); err != nil && ctx.Err() == nil {
		err = fmt.Errorf("this repository has no commit %q; fetch it, or name another with --good or --bad", name)
	}
	return r, err
}

// ends returns the bad commit and a good one among its ancestors. They are marked modified if a night's checkout was.
func (b *bisector) ends(ctx context.Context, n *Night, ask Bisection) (good, bad *Revision, err error) {
	night, baseline := cmp.Or(n.Revision, &Revision{}), cmp.Or(b.plan.acceptedFor(b.changed).Revision, &Revision{})
	if cmp.Or(ask.Bad, night.Commit) == "" {
		return nil, nil, errors.New("the last night names no revision; give a commit that has the change with --bad")
	}
	if bad, err = b.revision(ctx, cmp.Or(ask.Bad, night.Commit)); err != nil {
		return nil, nil, err
	}
	bad.Modified = ask.Bad == "" && night.Modified
	name := ask.Good
	path, tracked := b.plan.inRepo(b.home, fileIn(b.plan.Baselines, b.changed.Name, b.changed.Function, recordingExtension))
	if name == "" && tracked && (baseline.Commit == "" || baseline.Modified) { // its code was probably committed with it
		if name, err = b.repo.LastToChange(ctx, bad.Commit, path); err != nil {
			return nil, nil, err
		}
	}
	if name = cmp.Or(name, baseline.Commit); name == "" {
		return nil, nil, fmt.Errorf("the baseline of %s names no revision; give a commit that has its bits with --good", b.changed.ID())
	}
	if good, err = b.revision(ctx, name); err != nil {
		return nil, nil, err
	}
	// A rebase leaves the baseline's commit on another line of history.
	switch ancestor, err := b.repo.Ancestor(ctx, good.Commit, bad.Commit); {
	case err != nil:
		return nil, nil, fmt.Errorf("%s and %s have no common ancestor here: %w", good, bad, err)
	case good.Commit == bad.Commit:
		return nil, nil, fmt.Errorf("both ends are %s, so no commit made the change; %s", bad, notFromACommit)
	case ancestor == bad.Commit:
		return nil, nil, fmt.Errorf("the good commit %s comes after the bad one, %s; swap --good and --bad", good, bad)
	case ancestor != good.Commit:
		fmt.Fprintf(b.log, "%s is not an ancestor of the bad commit, so the nearest that both have stands for it.\n", good)
		if good, err = b.revision(ctx, ancestor); err != nil {
			return nil, nil, err
		}
	}
	good.Modified = ask.Good == "" && baseline.Modified
	return good, bad, nil
}

const notFromACommit = "it may come from an uncommitted or untracked file, or from a system library, a compiler or a CPU that changed"

// verify keeps a change that no commit made from being blamed on one.
func (b *bisector) verify(ctx context.Context, good, bad *Revision) error {
	fmt.Fprintf(b.log, "Bisecting %s.\n", strings.Join(append([]string{b.changed.ID()}, b.part.flags()...), " "))
	for _, end := range []*Revision{bad, good} {
		if _, err := b.test(ctx, end.Commit); ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			return fmt.Errorf("%.12s cannot be tested from its committed files, so it cannot be an end; --good and --bad name others: %w", end.Commit, err)
		}
	}
	switch before, after := b.seen[good.Commit], b.seen[bad.Commit]; {
	case !after.Changed() && bad.Modified:
		return fmt.Errorf("%.12s has the baseline's bits, and the night had uncommitted changes; commit them and run it again", bad.Commit)
	case !after.Changed():
		return fmt.Errorf("%s has the baseline's bits, so it does not show the change; %s", bad, notFromACommit)
	case !before.Changed():
		return nil
	case good.Modified:
		return fmt.Errorf("%.12s lacks the baseline's bits, which were accepted with uncommitted changes; name a commit that has them with --good", good.Commit)
	case len(before.Result.Candidate.CodeChanges(after.Result.Candidate)) == 0:
		return fmt.Errorf("both ends run the same code (%s), so no commit between them made the change; %s", after.Result.Candidate.Origin, notFromACommit)
	}
	return fmt.Errorf("%s already lacks the baseline's bits, so the change is earlier or in no commit; %s", good, notFromACommit)
}

// test returns a commit's mark, and the reason if that is Skip.
func (b *bisector) test(ctx context.Context, commit string) (git.Mark, error) {
	r, err := b.revision(ctx, commit)
	if err == nil {
		b.seen[commit], err = b.recheck(ctx, commit)
	}
	switch {
	case ctx.Err() != nil:
		return git.Skip, context.Cause(ctx)
	case err != nil:
		fmt.Fprintf(b.log, "skip  %s: %s\n", r, firstLine(err.Error()))
		return git.Skip, err
	case b.seen[commit].Changed() && b.seen[commit].Outputs != b.seen[b.bad].Outputs:
		// That change may have been undone or allowed since.
		fmt.Fprintf(b.log, "other %s: it differs from the baseline in another way; --bad %.12s finds the cause of that\n", r, commit)
		return git.Good, nil
	case b.seen[commit].Changed():
		fmt.Fprintf(b.log, "bad   %s\n", r)
		return git.Bad, nil
	}
	fmt.Fprintf(b.log, "good  %s\n", r)
	return git.Good, nil
}

func (b *bisector) recheck(ctx context.Context, commit string) (o Outcome, err error) {
	top, home := string(b.tree.Repo), b.plan.home()
	if err := os.Chdir(top); err != nil { // the plan's folder is about to go
		return o, err
	}
	if err := b.tree.Checkout(ctx, commit); err != nil {
		return o, err
	}
	if err := cmp.Or(os.MkdirAll(home, 0o777), os.Chdir(home)); err != nil {
		return o, err
	}
	if err := b.plan.build(ctx, io.Discard); err != nil {
		return o, err
	}
	// A link, or the loader's search for a missing library, could lead to the file of another commit.
	if file := b.source.File; file != "" {
		top, _ = filepath.EvalSymlinks(top)
		if found, err := filepath.EvalSymlinks(filepath.Join(home, file)); err != nil || !strings.HasPrefix(found, top+string(filepath.Separator)) {
			return o, fmt.Errorf("the build left no %s within the working tree", file)
		}
	}
	return b.plan.recheck(ctx, b.changed.ID(), b.part)
}

func (b *bisector) conclude(ctx context.Context, commits []string, w io.Writer) error {
	var list strings.Builder
	for _, commit := range commits {
		r, err := b.revision(ctx, commit)
		if err != nil {
			return err
		}
		fmt.Fprintf(&list, "%s %s\n", r.Commit, r.Subject)
	}
	if len(commits) > 1 {
		fmt.Fprintf(w, "One of these commits changed %s:\n%s", b.changed.ID(), &list)
		return fmt.Errorf("cannot tell which, since %s could not be tested", words.Plural(uint64(len(commits)-1), "commit"))
	}
	found := *b.seen[commits[0]].Change
	found.Origin = nil // it is of the temporary tree
	_, err := fmt.Fprintf(w, "This commit changed %s:\n%s\n%s", b.changed.ID(), &list, found.Details())
	return err
}
