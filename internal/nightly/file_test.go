package nightly

import (
	"strings"
	"testing"
)

func FuzzPlan(f *testing.F) {
	f.Add(string(starter))
	f.Add("sweep.a = { impl = 'go', functions = ['asinf', [1]], mode = false }\n[[slurm]]\n")
	f.Add("[sweep.A]\nimpl = 'go'\nfunctions = 'all'\n[sweep.a]\ngate = 1979-05-27\n")
	f.Fuzz(func(t *testing.T, text string) {
		file := parseFile("plan.toml", text)
		for _, p := range file.problems {
			if p.line < 1 || p.line > strings.Count(text, "\n")+1 {
				t.Errorf("%q is placed on line %d", p.text, p.line)
			}
		}
		if file.Err() == nil && len(file.Entries) == 0 {
			t.Error("a plan that runs nothing was taken")
		}
	})
}
