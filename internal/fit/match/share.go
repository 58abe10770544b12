package match

import (
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/text/words"
)

// steps returns a candidate's steps as a piece needs them.
func (c *candidate) steps() string {
	switch {
	case c.mirrors == nil:
		return c.Steps
	case c.symmetry == model.Even:
		return "size = -x\n" + proposal.Renamed(c.Steps, map[string]string{"x": "size"})
	}
	return "size = -x\n" + proposal.Renamed(c.Steps, map[string]string{"x": "size", "y": "result"}) + "y = -result\n"
}

func sameNames(a, b model.Shared) bool {
	return slices.EqualFunc(a.Tables, b.Tables, func(a, b model.Table) bool { return a.Name == b.Name }) &&
		slices.EqualFunc(a.Routines, b.Routines, func(a, b model.Routine) bool { return a.Name == b.Name })
}

// joined adds the tables and routines of b that a lacks.
func joined(a, b model.Shared) model.Shared {
	for _, t := range b.Tables {
		if !slices.ContainsFunc(a.Tables, func(u model.Table) bool { return u.Name == t.Name }) {
			a.Tables = append(a.Tables, t)
		}
	}
	for _, r := range b.Routines {
		if !slices.ContainsFunc(a.Routines, func(u model.Routine) bool { return u.Name == r.Name }) {
			a.Routines = append(a.Routines, r)
		}
	}
	return a
}

func dropUnused(m *model.Model) {
	used := map[string]bool{}
	use := func(steps string, pieces []model.Piece) {
		for _, p := range pieces {
			steps += p.Steps
		}
		for _, name := range proposal.Names(steps) {
			used[name] = true
		}
	}
	use("", m.Pieces)
	for _, r := range slices.Backward(m.Routines) {
		if used[r.Name] {
			use(r.Steps, r.Pieces)
		}
	}
	m.Routines = slices.DeleteFunc(m.Routines, func(r model.Routine) bool { return !used[r.Name] })
	m.Tables = slices.DeleteFunc(m.Tables, func(t model.Table) bool { return !used[t.Name] })
}

// kernelLine is a step of w = t·R(t), as package fit writes it.
var kernelLine = words.Pattern(`(?m)^([pq]\d*|t2+|w) = .*\n`)

// shareKernels moves a kernel that several pieces have into a routine.
func shareKernels(m *model.Model, name string) {
	share(m, name, func(steps string) string {
		kernel := strings.Join(kernelLine().FindAllString(steps, -1), "")
		kernel = strings.Replace(kernel, "w = ", "y = ", 1)
		if strings.Contains(steps, "u = float64(x)") || slices.Contains(proposal.Names(kernel), "x") {
			return ""
		}
		if _, err := model.Compile(proposal.Renamed(kernel, map[string]string{"t": "x"}), model.Shared{}); err != nil {
			return "" // it is not a function of t alone
		}
		return proposal.Renamed(kernel, map[string]string{"t": "x", "t2": "x2", "t22": "x4", "t222": "x8"})
	}, func(steps, routine string) string {
		return kernelLine().ReplaceAllStringFunc(steps, func(line string) string {
			if strings.HasPrefix(line, "w = ") {
				return "w = " + routine + "(t)\n"
			}
			return ""
		})
	})
}

// shareSteps moves steps that several pieces have, whole, into a routine.
func shareSteps(m *model.Model, name string) {
	share(m, name, func(steps string) string {
		if strings.Count(steps, "\n") <= 3 {
			return ""
		}
		return steps
	}, func(_, routine string) string { return "y = " + routine + "(x)\n" })
}

// share makes a routine of each part that several pieces have in common. A piece with no such part gives "".
func share(m *model.Model, name string, part func(steps string) string, call func(steps, routine string) string) {
	var parts []string
	for _, p := range m.Pieces {
		parts = append(parts, part(p.Steps))
	}
	routines := map[string]string{}
	for i, steps := range parts {
		if routines[steps] == "" && steps != "" && slices.Contains(parts[i+1:], steps) {
			routines[steps] = name
			if len(routines) > 1 {
				routines[steps] = fmt.Sprint(name, len(routines))
			}
			m.Routines = append(m.Routines, model.Routine{Name: routines[steps], Steps: steps})
		}
		if routine := routines[steps]; routine != "" {
			m.Pieces[i].Steps = call(m.Pieces[i].Steps, routine)
		}
	}
}
