package merging

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/text/words"
)

const mostListed = 8

// Part is a named shard. A Count of 0 is the whole.
type Part struct {
	Name         string
	Index, Count int
}

// Order returns the positions of shards 1 to N among parts, and refuses a gap or an overlap.
func Order(parts []Part) ([]int, error) {
	if len(parts) == 0 {
		return nil, errors.New("there is nothing to merge")
	}
	count := max(parts[0].Count, 1)
	order := slices.Repeat([]int{-1}, count)
	for i, p := range parts {
		index := max(p.Index, 1)
		switch {
		case max(p.Count, 1) != count || index > count:
			return nil, fmt.Errorf("%s is %s but %s is %s, so they overlap or leave a gap; name the shards of one run", parts[0].Name, parts[0].share(), p.Name, p.share())
		case order[index-1] >= 0:
			return nil, fmt.Errorf("%s and %s overlap: both are %s; name each shard once", parts[order[index-1]].Name, p.Name, p.share())
		}
		order[index-1] = i
	}
	var missing []int
	for i, at := range order {
		if at < 0 {
			missing = append(missing, i+1)
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("there is a gap: missing %s; name the file of every shard", NameShards(missing, count))
	}
	return order, nil
}

func (p Part) share() string {
	if p.Count <= 1 {
		return "a whole run"
	}
	return fmt.Sprintf("shard %d/%d", p.Index, p.Count)
}

// NameShards names some of count shards, as in "shards 2/8 and 5/8".
func NameShards(indexes []int, count int) string {
	var names []string
	for _, index := range indexes[:min(len(indexes), mostListed)] {
		names = append(names, fmt.Sprintf("%d/%d", index, count))
	}
	if more := len(indexes) - mostListed; more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	if len(indexes) == 1 {
		return "shard " + names[0]
	}
	return "shards " + words.List(names)
}

// Machine is where a part of a run was done.
type Machine struct {
	Name     string   `json:"name"`
	Features []string `json:"cpu_features"`
}

// MixedCPUs returns a warning if the machines differ in CPU features, and otherwise "".
func MixedCPUs(machines []Machine) string {
	for _, m := range machines {
		first := machines[0]
		var differences []string
		for _, pair := range [][2]Machine{{first, m}, {m, first}} {
			only := slices.DeleteFunc(slices.Clone(pair[0].Features), func(f string) bool { return slices.Contains(pair[1].Features, f) })
			if len(only) > 0 {
				differences = append(differences, fmt.Sprintf("%s had %s and %s did not", pair[0].Name, strings.Join(only, ", "), pair[1].Name))
			}
		}
		if len(differences) > 0 {
			return "the machines differ in CPU features, so they may have taken different code paths: " + strings.Join(differences, "; ")
		}
	}
	return ""
}

// FirstRelease is the note on a result that joins work whose origin lists no dependencies with work whose origin does.
const FirstRelease = "an earlier release ran a part of this, and it listed no dependencies and did not keep libraries apart; " +
	"run that part again to be sure that it tested the same code"
