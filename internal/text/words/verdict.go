package words

import "fmt"

// Verdict returns the word that starts a run's last line. A run that did not finish neither passes nor fails.
func Verdict(complete bool, failures uint64) string {
	switch {
	case !complete:
		return "INCOMPLETE"
	case failures > 0:
		return "FAIL"
	}
	return "PASS"
}

// Skipped returns what a verdict must add for the functions that were not run: those that a source lacks, of which a
// pattern would find some, and those that the flags do not apply to.
func Skipped(missing, findable, inapplicable int) (text string) {
	if missing > 0 {
		text = fmt.Sprintf("; %d more skipped as missing", missing)
	}
	if findable > 0 {
		text += fmt.Sprintf(", of which a pattern would find %d", findable)
	}
	if inapplicable > 0 {
		text += fmt.Sprintf("; %d more skipped as not applicable", inapplicable)
	}
	return text
}

// Mismatches words a count of a result's mismatches. Against digests, what it has counted is blocks.
func Mismatches(n uint64, counted string) string {
	if counted == "blocks" {
		return Plural(n, "differing block")
	}
	return Plural(n, "mismatch")
}
