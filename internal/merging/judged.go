package merging

import "fmt"

// NothingJudged returns the error for a whole sweep that could not have failed. Some rules look at the true value, so that
// is not always known before it runs.
func NothingJudged(profile, function string) error {
	return fmt.Errorf("profile %s requires nothing of %s on any of the inputs that were asked for", profile, function)
}
