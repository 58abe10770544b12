package set

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/symbols"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// Record calls record for each function of a request, with the path that output gives it, and tells the user what was
// left out. A function that fails does not stop the others, unless it is the first: then the source is probably at fault.
func Record(ctx context.Context, r request.Request, output string, tell io.Writer, record func(plan engine.Plan, path string) error) error {
	plans, skipped, err := r.Plans(ctx)
	if err != nil {
		return err
	}
	var noted []string
	for _, plan := range plans {
		for _, note := range plan.Notes {
			if !slices.Contains(noted, note) {
				noted = append(noted, note)
				fmt.Fprintf(tell, "Note: %s.\n", note)
			}
		}
	}
	if len(plans) == 1 && !r.All() && !IsFolder(output) && !session.IsPattern(output) {
		return record(plans[0], output)
	}
	pattern, err := patternOf(output)
	if err != nil {
		return err
	}
	var done, missing []string
	var suggestions symbols.Suggestions
	var failures []error
	for i, plan := range plans {
		function := plan.Suite.Name()
		path, err := prepare(pattern, function)
		if err == nil {
			err = record(plan, path)
		}
		switch {
		case err == nil:
			done = slices.Compact(append(done, plan.Suite.Spec().CName()))
		case errors.Is(err, session.ErrLacks) && r.All():
			missing = slices.Compact(append(missing, plan.Suite.Spec().CName()))
			suggestions.Add(plan.Suite.Spec().CName(), err.Error())
		default:
			failures = append(failures, fmt.Errorf("%s: %w", function, err))
		}
		hopeless := err != nil && len(done) == 0 && !errors.Is(err, session.ErrLacks)
		if left := len(plans) - i - 1; left > 0 && (hopeless || ctx.Err() != nil || errors.Is(err, engine.ErrOutOfTime)) {
			failures = append(failures, context.Cause(ctx), fmt.Errorf("it stopped with %s to go", words.Plural(uint64(left), "more function")))
			break
		}
	}
	if len(done)+len(failures) == 0 {
		return suggestions.Explain(fmt.Errorf("%s has none of the functions", plans[0].Candidate))
	}
	summarize(tell, pattern, done, missing, skipped, suggestions)
	return errors.Join(failures...)
}

func summarize(w io.Writer, pattern string, done, missing, skipped []string, suggestions symbols.Suggestions) {
	for _, list := range []struct {
		label, why string
		functions  []string
	}{{"Missing", "the source lacks", missing}, {"Skipped", "the flags do not apply to", skipped}} {
		if len(list.functions) > 0 {
			fmt.Fprintf(w, "%s: %s.\n", list.label, strings.Join(list.functions, ", "))
		}
		for _, function := range partsOf(list.functions) {
			if has(pattern, function) {
				fmt.Fprintf(w, "warning: %s %s, so %s is left from an earlier recording; it is part of the set until you delete it\n",
					list.why, function, session.FillIn(pattern, function))
			}
		}
	}
	for _, note := range suggestions.Notes() {
		fmt.Fprintf(w, "%s.\n", note)
	}
	if len(done) > 0 {
		fmt.Fprintf(w, "Recorded %s as %s%s.\n", words.Plural(uint64(len(done)), "function"), pattern, words.Skipped(len(missing), suggestions.Found(), len(skipped)))
	}
}

func partsOf(functions []string) (names []string) {
	for _, function := range functions {
		if suite, err := suites.Lookup(function); err == nil {
			for _, part := range suite.Parts() {
				names = append(names, part.Name())
			}
		}
	}
	return names
}

// patternOf returns the pattern that -o stands for when it names a set.
func patternOf(output string) (string, error) {
	_, err := os.Stat(output)
	switch {
	case session.IsPattern(output):
		return output, nil
	case IsFolder(output), err != nil && output != "" && output != "-" && !strings.EqualFold(filepath.Ext(output), extension):
		return InFolder(output), nil
	}
	return "", errors.New("each function, or each part of one, gets a file of its own, so -o must name a folder, or a pattern such as golden/{function}.efr")
}

// prepare returns a function's path, and makes its folder.
func prepare(pattern, function string) (string, error) {
	path := session.FillIn(pattern, function)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", fmt.Errorf("cannot write %s: %w", path, err)
	}
	return path, nil
}
