package match

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/internal/fit/proposal"
	"everyfloat.example/everyfloat/internal/fit/steptext"
)

// steps returns a candidate's steps as a piece needs them.
func (c *candidate) steps() string { return c.withSymmetry(c.Steps) }

// withSymmetry makes steps for positive inputs serve the negative ones, if c is a mirror image.
func (c *candidate) withSymmetry(steps string) string {
	switch {
	case c.mirrors == nil:
		return steps
	case c.symmetry == model.Even:
		return "size = -x\n" + steptext.Renamed(steps, map[string]string{"x": "size"})
	}
	return "size = -x\n" + steptext.Renamed(steps, map[string]string{"x": "size", "y": "result"}) + "y = -result\n"
}

// include adds the tables and routines that some steps use to all, and returns the steps with the names that they have there.
func include(all *model.Shared, used model.Shared, steps string) string {
	names := map[string]string{}
	for _, t := range used.Tables {
		names[t.Name] = addOnce(all, &all.Tables, t.Name, func(name string) model.Table {
			return model.Table{Name: name, Type: t.Type, Values: t.Values}
		})
	}
	for _, r := range used.Routines {
		names[r.Name] = addRoutine(all, proposal.Renamed(r, names))
	}
	return steptext.Renamed(steps, names)
}

func addRoutine(all *model.Shared, r model.Routine) (name string) {
	return addOnce(all, &all.Routines, r.Name, func(name string) model.Routine {
		r.Name = name
		return r
	})
}

// addOnce adds a table or a routine to its list in all, unless it is there already, and returns its name. That is the
// wanted name, with a number after it if something else has that.
func addOnce[T any](all *model.Shared, list *[]T, wanted string, named func(name string) T) string {
	for name, n := wanted, 2; ; name, n = fmt.Sprint(wanted, n), n+1 {
		item := named(name)
		switch {
		case slices.ContainsFunc(*list, func(other T) bool { return reflect.DeepEqual(other, item) }):
			return name
		case !slices.ContainsFunc(all.Tables, func(t model.Table) bool { return t.Name == name }) &&
			!slices.ContainsFunc(all.Routines, func(r model.Routine) bool { return r.Name == name }):
			*list = append(*list, item)
			return name
		}
	}
}

func dropUnused(m *model.Model) {
	used := map[string]bool{}
	use := func(steps string, pieces []model.Piece) {
		for _, p := range pieces {
			steps += p.Steps
		}
		for _, name := range steptext.Names(steps) {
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

// shareKernels moves a float32 kernel that several pieces have into a routine. The segments are those of the pieces.
func shareKernels(m *model.Model, name string, segments []segment) {
	kernels := make([]string, len(segments))
	for i, s := range segments {
		if f := s.formula; f != nil {
			kernels[i] = f.form.Kernel(f.r, f.order)
		}
	}
	for i, routine := range routinesOf(m, name, kernels) {
		f := segments[i].formula
		m.Pieces[i].Steps = segments[i].withSymmetry(f.form.StepsCalling(routine, f.r, f.order))
	}
}

// shareSteps moves steps that several pieces have, whole, into a routine, unless they are short.
func shareSteps(m *model.Model, name string) {
	long := make([]string, len(m.Pieces))
	for i, p := range m.Pieces {
		if strings.Count(p.Steps, "\n") > 3 {
			long[i] = p.Steps
		}
	}
	for i, routine := range routinesOf(m, name, long) {
		m.Pieces[i].Steps = "y = " + routine + "(x)\n"
	}
}

// routinesOf makes a routine of each part that occurs more than once and is not empty. It returns their names, by index.
func routinesOf(m *model.Model, name string, parts []string) map[int]string {
	routines := map[int]string{}
	for i, steps := range parts {
		if steps != "" && (slices.Contains(parts[:i], steps) || slices.Contains(parts[i+1:], steps)) {
			routines[i] = addRoutine(&m.Shared, model.Routine{Name: name, Steps: steps})
		}
	}
	return routines
}
