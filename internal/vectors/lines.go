package vectors

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"strings"
	"unicode"

	"everyfloat.example/everyfloat/internal/text/words"
)

// load keeps the text in lower case, with comments and rows of mere separators left empty.
func (p *parser) load(text string) error {
	var kept strings.Builder
	kept.Grow(len(text) + 1)
	number, opened := 0, 0 // the line on which an open block comment began
	labels := labels{numbers: p.numbers}
	for line := range strings.SplitSeq(text, "\n") {
		number++
		mayHaveFailed := opened == 0 && strings.Contains(line, "#") && otherSpreadsheetError().MatchString(line)
		line = typography.Replace(strings.ToLower(line))
		if opened == 0 {
			p.noteMark(number, line)
		}
		if opened > 0 && startsLikeNumber(strings.TrimSpace(line)) && strings.ContainsAny(line, ",;\t") {
			p.skipped.add(number, skipComment)
		} else if opened == 0 && labels.isCommentedCase(line) {
			p.skipped.add(number, skipComment)
			line = ""
		} else if mayHaveFailed && startsComment(strings.TrimPrefix(line, `"`)) && !labels.startsCase(line) {
			p.skipped.add(number, skipComment)
		}
		line, inBlock := withoutComments(line, opened > 0, &labels)
		if opened = cmp.Or(opened, number); !inBlock {
			opened = 0
		}
		if len(line) > maxLineBytes {
			return p.locate(number, fmt.Errorf("it is longer than the limit of %s bytes", words.Count(maxLineBytes)))
		}
		if strings.TrimFunc(line, isFiller) != "" {
			kept.WriteString(line)
			labels.learn(line)
		}
		kept.WriteByte('\n')
	}
	if opened > 0 {
		return p.locate(opened, errors.New("this /* comment never ends"))
	}
	p.text = kept.String()
	return nil
}

// typography undoes what word processors and web pages do to numbers.
var typography = strings.NewReplacer("\u00a0", " ", "\u2212", "-")

func isFiller(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;|\"`-=:", r) }

// lines yields the lines that are not empty, with their numbers.
func (p *parser) lines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.SplitSeq(p.text, "\n") {
			if number++; line != "" && !yield(number, line) {
				return
			}
		}
	}
}

// spreadsheetError is what stands in a cell whose formula failed, such as #NUM!. It must not pass for a comment.
var spreadsheetError = regexp.MustCompile(`^#(n/a\b|div/0!|name\?|(num|value|ref|null)!)`)

// otherSpreadsheetError starts a row with such a cell in another language, as #ZAHL! or #NV, or with one that was too
// narrow. It could be a comment too, so it is only counted.
var otherSpreadsheetError = words.Pattern(`^"?#([¡¿]?\p{Lu}[\p{Lu}/0_]*([!?]|/\p{Lu})"?[,;\s]*$|NV[,;\s]*$|([¡¿]?\p{Lu}[\p{Lu}/0_]*[!?]?|#+)"?[,;\t]+[^,;\s])`)

func startsComment(text string) bool {
	return strings.HasPrefix(text, "//") || strings.HasPrefix(text, "#") && !spreadsheetError.MatchString(text)
}

// withoutComments removes #, // and /* */ comments, which start a line or follow a space or a bracket, and are not
// part of a label.
func withoutComments(line string, inBlock bool, labels *labels) (rest string, stillInBlock bool) {
	if !inBlock && !strings.ContainsAny(line, "#/") {
		return line, false
	}
	// A spreadsheet quotes a comment that has a comma, and "#" may head a column of row numbers.
	switch start := strings.TrimSpace(line); {
	case inBlock, labels.startsCase(start):
	case strings.HasPrefix(start, `"#`) && !strings.HasPrefix(start, `"#"`) && startsComment(start[1:]):
		return "", false
	case strings.HasPrefix(start, "; "): // whatever follows, even /*
		return "", false
	case strings.HasPrefix(start, "#,"), strings.HasPrefix(start, "#;"):
		if strings.Trim(start, "#,;") != "" {
			return line, false
		}
	}
	var kept strings.Builder
	quoted := false
	for i := 0; i < len(line); i++ {
		mayOpen := !quoted && (i == 0 || strings.IndexByte(" \t)", line[i-1]) >= 0) && (line[i] == '#' || line[i] == '/') &&
			(inBlock || !labels.holds(line, i))
		switch {
		case inBlock && strings.HasPrefix(line[i:], "*/"):
			inBlock, i = false, i+1
		case inBlock:
		case mayOpen && strings.HasPrefix(line[i:], "/*"):
			inBlock, i = true, i+1
		case mayOpen && startsComment(line[i:]):
			return kept.String(), false
		default:
			quoted = quoted != (line[i] == '"')
			kept.WriteByte(line[i])
		}
	}
	return kept.String(), inBlock
}
