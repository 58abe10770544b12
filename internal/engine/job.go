package engine

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"reflect"

	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// A Job is what is done with a plan's sources. It turns each task into a part, which its caller folds into a whole.
//
// A job is a pointer to a struct. Each worker gets a copy through gob, whether or not it is in another process, so the
// exported fields are the job's settings, and the others are that worker's own state. Parts must suit gob too.
type Job[P any] interface {
	Do(Task, *Sides) (P, error)
}

// doFunc is a worker's copy of a job. It returns a pointer to the part.
type doFunc func(Task, *Sides) (any, error)

// jobs holds, for each type of job, the function that decodes one.
var jobs = map[string]func(*gob.Decoder) (doFunc, error){}

func nameOf(job any) string {
	t := reflect.TypeOf(job).Elem()
	return t.PkgPath() + "." + t.Name()
}

// Register makes a type of job known to the workers. Its own package calls this from an init function.
func Register[P any](example Job[P]) {
	jobs[nameOf(example)] = func(decoder *gob.Decoder) (doFunc, error) {
		job := reflect.New(reflect.TypeOf(example).Elem()).Interface().(Job[P])
		return func(t Task, sides *Sides) (any, error) {
			part, err := job.Do(t, sides)
			return &part, err
		}, decoder.Decode(job)
	}
}

// An assignment is a job and its plan, in a form that can be sent to a child.
type assignment struct {
	Plan     results.Plan
	Name     string
	Settings []byte

	newPart func() any
}

func assign[P any](plan results.Plan, job Job[P]) (*assignment, error) {
	var settings bytes.Buffer
	err := gob.NewEncoder(&settings).Encode(job)
	return &assignment{plan, nameOf(job), settings.Bytes(), func() any { return new(P) }}, err
}

// local is the executor that does tasks in this process.
type local struct {
	sides    *Sides
	assigned *assignment
	job      doFunc
}

func (l *local) do(a *assignment, tasks []Task) (_ any, err error) {
	if a != l.assigned {
		decode, ok := jobs[a.Name]
		if !ok {
			return nil, fmt.Errorf("this program lacks the job %s; a supervisor must be a copy of the program that names it", a.Name)
		}
		if l.job, err = decode(gob.NewDecoder(bytes.NewReader(a.Settings))); err != nil {
			return nil, err
		}
		if IsSearch(l.sides.Suite) { // each round has its own
			if l.sides.Suite, err = suites.FromSpec(a.Plan.Suite); err != nil {
				return nil, err
			}
		}
		l.assigned, l.sides.Plan = a, a.Plan
	}
	return l.job(tasks[0], l.sides)
}

func (l *local) Close() error { return l.sides.close() }
