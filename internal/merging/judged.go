package merging

import "fmt"

// NothingJudged returns the error for a whole sweep that could not have failed. Some rules look at the true value, so that
// is not always known before it runs.
func NothingJudged(profile, function string) error {
	if profile == "" {
		return fmt.Errorf("the oracle could not bound the formula of %s on any of the inputs that were asked for; try another form of it", function)
	}
	return fmt.Errorf("profile %s requires nothing of %s on any of the inputs that were asked for", profile, function)
}
