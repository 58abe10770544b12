package emit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

// C reads the first three even inside a comment. gofmt takes a comment line that starts with the last for a build constraint.
var commentMarks = strings.NewReplacer("*/", `*\x2f`, "/*", `/\x2a`, "??", `?\x3f`, "+build", `\x2bbuild`)

// quote returns a user's text in a form that cannot end a comment or a line.
func quote(text string) string {
	return commentMarks.Replace(commentMarks.Replace(strconv.QuoteToASCII(text)))
}

// prose breaks sentences into the lines of a comment. None ends in a backslash, which would join it to the next.
func prose(sentences ...string) (lines []string) {
	for _, s := range sentences {
		for _, line := range wrap(s, " ") {
			if strings.HasSuffix(line, `\`) {
				line += "x20" // an escaped backslash stood before the space at which the line was broken
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// Warning says how a model is known to differ from the source that it was recovered from. It is empty if it is not.
func Warning(m *model.Model) string {
	if m.Edited() {
		return fmt.Sprintf("this model has been edited since it was compared with %s, so it may not match", quote(m.Match.Source))
	}
	source := "its source"
	var faults []string
	if m.Match != nil {
		source = quote(m.Match.Source)
		var counts []string
		for _, mode := range ranges.AllModes() {
			if n := m.Match.Mismatches[mode.String()]; n > 0 {
				counts = append(counts, fmt.Sprintf("%s in the mode %v", words.Count(n), mode))
			}
		}
		if counts != nil {
			faults = append(faults, fmt.Sprintf("of %s, it gets wrong %s", words.Plural(m.Match.Inputs, "input"), words.List(counts)))
		}
	}
	var unmatched uint64
	for _, f := range contentsOf(m).functions() {
		for _, p := range f.Pieces {
			if p.Unmatched != "" {
				unmatched++
			}
		}
	}
	if unmatched > 0 {
		faults = append(faults, "it has "+words.Plural(unmatched, "unmatched piece"))
	}
	if faults == nil {
		return ""
	}
	return fmt.Sprintf("this model does not match %s: %s", source, strings.Join(faults, "; "))
}

// notes returns what the top of a file says of its model, a paragraph each.
func notes(m *model.Model) (list []string) {
	if warning := Warning(m); warning != "" {
		list = append(list, "WARNING: "+warning+".")
	}
	if match := m.Match; match != nil && len(match.Modes) > 0 && !m.Edited() {
		modes := "the rounding mode "
		if len(match.Modes) > 1 {
			modes = "the rounding modes "
		}
		list = append(list, fmt.Sprintf("The model gave the bits of %s on %s, in %s.",
			quote(match.Source), words.Plural(match.Inputs, "input"), modes+words.List(match.Modes)))
	}
	if match := m.Match; match != nil {
		compared := func(mode ranges.Mode) bool {
			return slices.Contains(match.Modes, mode) || match.Mismatches[mode.String()] > 0
		}
		if rest := slices.DeleteFunc(ranges.AllModes(), compared); len(rest) > 0 {
			list = append(list, "It was not compared in "+words.List(rest)+", where its results may be wrong.")
		}
	}
	if covered := m.Covers(); covered.Count() < 1<<32 {
		list = append(list, fmt.Sprintf("It covers only the bit patterns %v, and gives a NaN for the others.", covered))
	}
	if exceptions := m.CountExceptions(); exceptions > 0 {
		list = append(list, fmt.Sprintf("It has exceptions at %s, where the result is listed and not computed.", words.Plural(uint64(exceptions), "input")))
	}
	if m.About != "" {
		list = append(list, "The model's note: "+quote(m.About))
	}
	return list
}

// unmatchedNote returns the lines of the comment beside a piece, if it needs one.
func unmatchedNote(p model.Piece) []string {
	if p.Unmatched == "" {
		return nil
	}
	return prose("WARNING: this piece does not match the source: " + quote(p.Unmatched))
}

// lineComment marks lines with //.
func lineComment(lines []string) []string {
	lines = slices.Clone(lines)
	for i := range lines {
		lines[i] = strings.TrimSpace("// " + lines[i])
	}
	return lines
}

// blockComment marks lines with /* and */.
func blockComment(lines []string) []string {
	lines = slices.Clone(lines)
	for i := range lines {
		mark := " * "
		if i == 0 {
			mark = "/* "
		}
		lines[i] = mark + lines[i]
	}
	if len(lines) > 0 {
		lines[len(lines)-1] += " */"
	}
	return lines
}
