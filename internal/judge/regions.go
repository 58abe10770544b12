package judge

import (
	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/merging"
	"everyfloat.example/everyfloat/results"
)

// regionBuffer has room for a region of each class.
type regionBuffer struct {
	counts [merging.Regions]uint64
	bounds [merging.Regions][3]results.Bounds
	list   []results.Region
}

// regions bounds the marked calls of a function of several arguments. They are valid until the next call.
func (j *Judge) regions(marked *kernel.Mask) []results.Region {
	n, r := len(j.rules.args), &j.regionBuffer
	if n == 1 {
		return nil
	}
	kinds := [3]results.Bounds{1: {Integer: !j.rules.args[1].IsFloat()}}
	for k, f := range j.rules.args {
		if f.IsSmall() {
			kinds[k].Type = j.plan.Suite.Args[k]
		}
	}
	argOf := func(i, k int) uint64 { return j.rules.args[k].Extend(j.b.Args[i][k]) }
	classOf := func(i int) (class int) {
		for k := range n {
			class = merging.WithArgument(class, argOf(i, k), j.rules.args[k])
		}
		return class
	}
	take := func(i int, count uint64) {
		class := classOf(i)
		for k := range n {
			b, value := &r.bounds[class][k], results.Index(argOf(i, k))
			if r.counts[class] == 0 {
				*b = kinds[k]
				b.Least, b.Most = value, value
			}
			b.Least, b.Most = min(b.Least, value), max(b.Most, value)
		}
		r.counts[class] += count
	}
	// Where one argument varies it rises with the index, so the ends of a block stand for it all.
	if first, last := marked.First(), marked.Last(); j.plan.Suite.Mapping == block.Fixed && classOf(first) == classOf(last) {
		take(first, marked.Count())
		take(last, 0)
	} else {
		for i := range marked.Each {
			take(i, 1)
		}
	}
	r.list = r.list[:0]
	for class, count := range r.counts {
		if count > 0 {
			r.list, r.counts[class] = append(r.list, results.Region{Count: count, Args: r.bounds[class][:n]}), 0
		}
	}
	return r.list
}
