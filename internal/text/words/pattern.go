package words

import (
	"regexp"
	"sync"
)

// Pattern compiles a regular expression at its first use. Every process of a sweep would otherwise pay for a large one.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
