package everyfloat

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/suites"
)

// Table names the candidates of [TestAll]. A key is a function's name as [suites.Lookup] reads it, such as "Asin", and its
// value is a candidate as for [Test]. A value made by [Row] may have any key.
type Table map[string]any

type row struct {
	suite     *suites.Suite
	candidate any
	options   []Option
}

// Row is a value for a [Table] with a suite and options of its own, which follow those of the whole table.
// Its [Ranges] replace the table's, and its [MaxULP], [MaxAbs], [MaxRel] or [Profile] replaces all the table's limits.
func Row(suite *suites.Suite, candidate any, options ...Option) any {
	return row{suite, candidate, options}
}

// TestAll is [Test] for each function of a table, in a subtest named by its key. A failure takes a few lines, and a summary
// of all functions is logged at the end. The path of [Golden] or [NoWorseThan] is a folder here, with a file for each function.
func TestAll(t *testing.T, table Table, options ...Option) {
	t.Helper()
	table, keys := table.inParts()
	names := slices.Sorted(maps.Keys(table))
	configs, err := configureAll(t.Context(), names, table, options)
	if err != nil {
		t.Fatal("everyfloat:", err)
	}
	ctx, cancel := beforeDeadline(t)
	defer cancel()
	s := summary{planned: len(names), keys: keys, failed: map[string]bool{}}
	for i, c := range configs {
		t.Run(names[i], func(t *testing.T) {
			t.Helper()
			var found outcome
			var blocks []ranges.Interval
			if blocks, found.err = c.prepare(ctx); found.err == nil {
				found = c.run(ctx, c.whole(blocks))
			}
			if s.add(names[i], c, found); !found.passed() {
				t.Errorf("%s\nrerun: %s", found.brief(), rerun(t.Name(), c.plan.Depth))
			}
		})
	}
	t.Log(s.String())
}

// configureAll reports every mistake in the table and the options, and each only once.
func configureAll(ctx context.Context, names []string, table Table, options []Option) (configs []*config, err error) {
	if len(names) == 0 {
		return nil, errors.New("the table is empty")
	}
	var mistakes []string
	where, users := map[string][]string{}, map[string]string{}
	for _, name := range names {
		c, err := configureRow(ctx, name, table[name], options)
		if err == nil && c.path != "" {
			if other, taken := users[strings.ToLower(c.path)]; taken {
				err = fmt.Errorf("%s has the recording %s too", other, c.path)
			}
			users[strings.ToLower(c.path)] = name
		}
		if configs = append(configs, c); err != nil {
			if where[err.Error()] = append(where[err.Error()], name); len(where[err.Error()]) == 1 {
				mistakes = append(mistakes, err.Error())
			}
		}
	}
	for i, mistake := range mistakes {
		if len(where[mistake]) < len(names) || len(names) == 1 {
			mistakes[i] = words.List(where[mistake]) + ": " + mistake
		}
	}
	if mistakes != nil {
		return nil, errors.New(strings.Join(mistakes, "\n"))
	}
	return configs, unknownRange(configs...)
}

func configureRow(ctx context.Context, name string, value any, shared []Option) (_ *config, err error) {
	r, hasSuite := value.(row)
	file := name
	if !hasSuite {
		if r.suite, err = suites.Lookup(name); err != nil {
			return nil, fmt.Errorf("%w; Row gives another name its suite", err)
		}
		r.candidate = value
	}
	if named, err := suites.Lookup(name); err == nil && r.suite != nil && named.Name() == r.suite.Name() {
		file = named.Name() // as everyfloat record names it
	}
	c, err := configure(ctx, r.suite, r.candidate, shared, r.options)
	if err != nil {
		return nil, err
	}
	if c.name = name; c.path == "" {
		return c, nil
	}
	if file += ".efr"; !filepath.IsLocal(file) || filepath.Base(file) != file {
		return nil, errors.New("this key cannot be the name of a file")
	}
	c.path = filepath.Join(c.path, file)
	return c, nil
}

// whole returns the plan for all of a function's subtests together.
func (c *config) whole(blocks []ranges.Interval) runner.Plan {
	plan := c.plan
	if len(blocks) == 0 {
		return plan
	}
	plan.Ranges, plan.Depth = nil, suites.Full
	for _, class := range plan.Suite.Ranges() {
		if part, ok := c.part(plan.Modes[0], class, blocks); ok {
			plan.Ranges = plan.Ranges.Union(engine.Inputs(part))
		}
	}
	return plan
}
