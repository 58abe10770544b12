package suites

import (
	"fmt"
	"math"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/block/sealed"
	"everyfloat.example/everyfloat/internal/kernel"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/ranges"
)

// The indexes of a search are a stream, and then rounds of runs near the inputs that have had the largest errors. The sweep
// finds those, and gives each round a suite that has them as its spec's values.

const (
	fewestSearched = 1 << 20
	streamShare    = 16 // the stream is one in so many inputs
	searchRounds   = 64
	// runLength is how many neighbours are run together. It divides a block and a binade.
	runLength = 1024
	// longestStep is the width in bits of the longest step from a leading input, which is 16 binades.
	longestStep = 27
)

func init() {
	remappers[block.Search] = func(base *Suite, spec Spec) (*Suite, error) { return base.search(spec.Size, spec.Seed, spec.Values) }
}

// Search returns the suite of a function of several arguments that spends n inputs, from 2^20 to 2^40, looking for the
// largest error. It begins as [Suite.Sample] does, and goes on near the largest errors so far. Its inputs therefore depend
// on the candidate as well as the seed, and it can only be swept, and only whole. What it finds is a lower bound.
func (s *Suite) Search(n, seed uint64) (*Suite, error) {
	if s.parts != nil {
		return s.eachPart(func(part *Suite) (*Suite, error) { return part.Search(n, seed) })
	}
	return s.search(n, seed, nil)
}

func (s *Suite) search(n, seed uint64, leaders []string) (*Suite, error) {
	if n < fewestSearched || n > maxSamples {
		return nil, fmt.Errorf("a search has from 2^20 to 2^40 inputs, not %s", words.Count(n))
	}
	op, err := s.operation()
	if err != nil {
		return nil, argumentsError{fmt.Errorf("%s takes one argument, so a sweep runs every input and there is no need to search", s.spec.CName())}
	}
	if op.wide != nil {
		return nil, argumentsError{fmt.Errorf("only a float32 function is searched, and a sweep of %s runs every value of an argument", s.spec.CName())}
	}
	if s.spec.Result != Float32 {
		return nil, argumentsError{fmt.Errorf("the result of %s is no float32, so it has no error to search by", s.Name())}
	}
	listed := op.stream(1, seed).Size() - 1
	start := (listed + n/streamShare + block.Size - 1) / block.Size * block.Size
	stream := op.stream(start-listed, seed)
	z := &zoom{op: op, stream: sealed.Of(stream).FillArgs, start: start, seed: seed}
	if len(leaders) > 0 {
		list, err := op.base.List(leaders...)
		if err != nil {
			return nil, err
		}
		for i := range list.Size() {
			z.leaders = append(z.leaders, list.Args(i))
		}
	}

	found := op.base.remapped(block.Search, n, z.args)
	found.spec.Sampled, found.spec.Seed, found.spec.Values = true, seed, leaders
	found.spec.About = fmt.Sprintf("a search of %s inputs from seed %d", words.Count(n), seed)
	found.ranges = append(stream.ranges, class(block.Search, "runs of neighbours near the largest errors so far", ranges.Span(start, n)))
	found.sample = stream.sample
	f := sealed.Of(found)
	f.FillArgs, f.Truth = z.fill, z.truth
	for round, blocks := uint64(0), (n-start)/block.Size; round < searchRounds; round++ {
		f.Rounds = append(f.Rounds, start+round*blocks/searchRounds*block.Size)
	}
	return found, nil
}

// zoom maps the indexes of a search, given the leading inputs with the most promising first.
type zoom struct {
	op          *operation
	stream      func(first uint64, list []block.Args)
	start, seed uint64
	leaders     []block.Args
}

func (z *zoom) args(index uint64) block.Args {
	var list [1]block.Args
	z.fill(index, list[:])
	return list[0]
}

func (z *zoom) fill(index uint64, list []block.Args) {
	if index < z.start {
		n := min(uint64(len(list)), z.start-index)
		z.stream(index, list[:n])
		index, list = index+n, list[n:]
	}
	for len(list) > 0 {
		n := min(uint64(len(list)), runLength-index%runLength)
		if leader, c := z.leaderOf(index), z.choicesFor(index/runLength, ofRun); c.below(4) == 0 {
			z.scatter(leader, c.width(), index, list[:n])
		} else {
			run := z.run(leader, c)
			run.fillArgs(run.held[run.varied]&^(runLength-1)+index%runLength, list[:n])
		}
		index, list = index+n, list[n:]
	}
}

// truth gives the oracle one run at a time, which it follows with a polynomial.
func (z *zoom) truth(b *block.Block, modes []ranges.Mode, out *block.Outputs) {
	for at := 0; at < b.N; at += runLength {
		end := min(at+runLength, b.N)
		part := block.Outputs{Residual: out.Residual[at:end]}
		for m, bits := range out.Bits {
			part.Bits[m] = bits[at:end]
		}
		z.op.truth(&block.Block{N: end - at, Args: b.Args[at:end]}, modes, &part)
		out.HasResidual = part.HasResidual
	}
}

// choices is a random source. Like all that steers a search, it gives the same on every architecture.
type choices uint64

// What a random source is for.
const (
	ofBlock = iota
	ofRun
	ofInput
)

func (z *zoom) choicesFor(number, purpose uint64) choices {
	return choices(kernel.Scramble(kernel.Scramble(z.seed) + 4*number + purpose))
}

func (c *choices) next() uint64 {
	*c += kernel.GoldenStep
	return kernel.Scramble(uint64(*c))
}

func (c *choices) below(n uint64) uint64 { return c.next() % n }

// width returns that of a step, in bits. Each is as likely, so that every scale gets its turn.
func (c *choices) width() uint64 { return c.below(longestStep + 1) }

func (c *choices) step(width uint64) int64 { return int64(c.next()) >> (63 - width) }

// leaderOf returns the input near which a block is run. A block gives one lead, so with several leaders the best would
// hide the others.
func (z *zoom) leaderOf(index uint64) block.Args {
	c := z.choicesFor(index/block.Size, ofBlock)
	if n := uint64(len(z.leaders)); n > 0 {
		return z.leaders[c.below(1+c.below(n))]
	}
	return z.args(c.below(z.start)) // no error has been finite
}

// scatter takes the place of a run with inputs all around a leader. They cost more, and tell more of where to go.
func (z *zoom) scatter(leader block.Args, width, index uint64, list []block.Args) {
	// Closer than that, most would be repeats.
	width = max(width, 5)
	for i := range list {
		c := z.choicesFor(index+uint64(i), ofInput)
		list[i] = leader
		for k, t := range z.op.base.spec.Args {
			list[i][k] = stepped(t, leader[k], c.step(width))
		}
	}
}

// run returns an input of a run near a leader, and the argument that varies in it.
func (z *zoom) run(leader block.Args, c choices) section {
	types := z.op.base.spec.Args
	run := section{z.op, leader, int(c.below(uint64(len(types))))}
	if types[run.varied] != Float32 {
		run.varied = 0
	}
	if next := (section{z.op, leader, (run.varied + 1) % len(types)}); types[next.varied] == Float32 && c.below(16) > 0 && run.isSteep() && !next.isSteep() {
		run = next
	}
	keepsResult := c.below(2) == 0
	for k, t := range types {
		if k != run.varied || !keepsResult {
			run.held[k] = stepped(t, leader[k], c.step(c.width()))
		}
	}
	if keepsResult {
		// An error in ULP is largest where the result is just under a power of two, so the worst inputs lie along a curve
		// on which the result is constant. Steps at random would nearly always leave it.
		target := float64(z.op.round(leader, ranges.Nearest))
		if c.below(4) == 0 {
			target = math.Ldexp(target, int(c.below(9))-4)
		}
		run.held[run.varied] = run.solve(target)
	}
	return run
}

// stepped moves an argument by some steps. A float32 keeps its sign and stays finite.
func stepped(t Type, bits uint64, steps int64) uint64 {
	if t != Float32 {
		return (bits + uint64(steps>>8)) & (math.MaxUint64 >> (64 - number.Of(t).Bits))
	}
	return bits&number.SignBit | uint64(max(0, min(int64(bits&^number.SignBit)+steps, infinity-1)))
}

// isSteep reports whether the result changes by more than 3% along a run from the held input. Most of that run is then
// far from the result that led there, and the oracle needs many polynomials for it.
func (c section) isSteep() bool {
	own := c.held[c.varied]
	here := c.result(own)
	return math.Abs(c.result(stepped(Float32, own, -runLength))-here) > math.Abs(here)/32
}

// solve bisects for a value of the varied argument, within the longest step of its own, whose run holds the result that
// is nearest to target. If the ends show none, it returns the argument as it is.
func (c section) solve(target float64) uint64 {
	own := c.held[c.varied]
	lo, hi := stepped(Float32, own, -1<<longestStep), stepped(Float32, own, 1<<longestStep)
	atLo, atHi := c.result(lo), c.result(hi)
	rises := atLo <= target && target < atHi
	if falls := atLo > target && target >= atHi; !rises && !falls {
		return stepped(Float32, own, 0)
	}
	for lo, hi = lo/runLength, hi/runLength+1; hi-lo > 1; {
		if middle := (lo + hi) / 2; c.result(middle*runLength) <= target == rises {
			lo = middle
		} else {
			hi = middle
		}
	}
	return lo * runLength
}
