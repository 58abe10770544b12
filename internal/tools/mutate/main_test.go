package main

import "testing"

func TestEveryFaultStillFitsItsFile(t *testing.T) {
	t.Chdir("../../..")
	for _, f := range faults {
		if _, err := f.source(); err != nil {
			t.Errorf("%s: %v", f.name, err)
		}
	}
}
