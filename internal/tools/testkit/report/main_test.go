package main

import (
	"io"
	"strings"
	"testing"
)

func TestOnlyARunWithNoFailureOrSkipPasses(t *testing.T) {
	const passed = `{"Action":"pass","Package":"p","Test":"TestA"}`
	for events, ok := range map[string]bool{
		passed: true,
		passed + `{"Action":"skip","Package":"untested"}`:           true,
		passed + `{"Action":"skip","Package":"p","Test":"TestB/c"}`: false,
		passed + `{"Action":"fail","Package":"q"}`:                  false,
		`{"Action":"pass","Package":"p"}`:                           false,
	} {
		if err := report(strings.NewReader(events), io.Discard); (err == nil) != ok {
			t.Errorf("%s: %v", events, err)
		}
	}
}
