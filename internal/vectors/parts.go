package vectors

import (
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/suites"
)

// A line for a function in parts becomes a case for each part.

// resultTypes returns the types of the results that a line may give.
func resultTypes(suite *suites.Suite) []suites.Type {
	parts := suite.Parts()
	switch returns := session.CallOf(suite.Spec()).Returns; {
	case len(parts) == 1:
		return []suites.Type{suite.Spec().Result}
	case returns == suites.Uint64:
		return []suites.Type{returns}
	case returns == suites.Int64 || returns == suites.Long:
		return []suites.Type{suites.Int64}
	}
	return []suites.Type{parts[0].Spec().Result, parts[1].Spec().Result}
}

// setSecond reads the second of two expected results.
func (c *draft) setSecond(text string, read reader) error {
	second := draft{testCase: testCase{suite: c.suite.Parts()[1]}, remarks: c.remarks}
	err := second.setWant(text, read)
	c.second, c.remarks = &second.testCase, second.remarks
	return err
}

// cases returns one for each part. The oracle gives a second result that the line does not.
func (c *draft) cases() []testCase {
	parts := c.suite.Parts()
	if len(parts) == 1 {
		return []testCase{c.testCase}
	}
	first, second := c.testCase, testCase{}
	if c.second != nil {
		second = *c.second
	}
	first.suite, second.suite = parts[0], parts[1]
	second.args, second.line, second.mode, second.hasMode = c.args, c.line, c.mode, c.hasMode
	return []testCase{first, second}
}
