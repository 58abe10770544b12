package words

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

// Mismatches words a count of a result's mismatches. Against digests, what it has counted is blocks.
func Mismatches(n uint64, counted string) string {
	if counted == "blocks" {
		return Plural(n, "differing block")
	}
	return Plural(n, "mismatch")
}

// Unit returns a result's unit of error as prose has it, or "" if it measures none.
func Unit(errorUnit string) string {
	return map[string]string{"ulp": "ULP", "steps": "steps"}[errorUnit]
}
