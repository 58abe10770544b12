// Package runner cuts a plan into tasks, fills their blocks from sources in parallel, and folds what comes back in
// order, so that any number of jobs gives the same result.
package runner

import (
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/source"
)

// Plan is what to run. Only Suite and Candidate are required.
//
//	Suite        the function
//	Candidate    the source under test
//	Reference    for Sweep; nil means the oracle
//	Ranges       nil means all
//	Depth        empty means full
//	Sampling     which inputs the quick depth stands for; nil means the newest that the sources have
//	Modes        nil means every mode that the sources have
//	Environment  the floating-point state besides the mode
//	Policy       which differences are mismatches
//	Symmetry     also compare the candidate's f(-x) with its f(x)
//	Shard        run only this part
//	Notes        for the result, as sentences without their full stop
//	Jobs         0 means one for each core
//	Patience     how long a source may take over 4096 inputs before it counts as hung; 0 means 20 seconds
//	Progress     called in order as tasks are finished, with counts of one for each input and mode
//	Supervisor   the command line of a program that calls [Serve], where work on C libraries is then done
//	Worst        how many of the largest errors each mode lists, up to 10,000
//
// Its method Check returns what is wrong with it, as far as that can be told without opening its sources.
type Plan = engine.Plan

// Serve makes this process the child of a plan whose Supervisor names it. Parse turns a source's String back into the
// source. Serve returns once the parent is done or gone, and the program should then exit.
func Serve(parse func(string) (source.Source, error)) error { return engine.Serve(parse) }
