package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/engine"
	"everyfloat.example/everyfloat/internal/explain/lastop"
	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/ranges"
)

// Last is which last operation fits a piece.
type Last struct {
	Operation lastop.Operation `json:"operation"`
	// Scores is each model's log-likelihood less the best one's. Those that add to x are left out where the result is far
	// from x.
	Scores map[lastop.Operation]float64 `json:"scores,omitempty"`
	// Noise is the mean size, in ULP, of the error that the best model leaves unexplained.
	Noise    float64 `json:"noise_ulp"`
	Evidence string  `json:"evidence"`
}

const (
	windowShift  = 14
	mostWindows  = 12
	leastWindows = 3
	mostTrials   = 1500 // for each window and mode
	// leastLead is the log-likelihood by which a model must beat the others, and by which no window may object.
	leastLead = 25
)

// window is a run of inputs, short enough that the approximation's error is a parabola across it.
type window struct {
	inputs   ranges.Interval
	got      [4][]uint32
	nearest  []uint32
	residual []float32
}

// chooseWindows spreads windows over those parts of v where the true value crosses many rounding boundaries.
func chooseWindows(g *grid, v ranges.Interval) (windows []*window) {
	const width = 1 << windowShift
	var starts []uint64
	for at := (v.Lo + width - 1) &^ (width - 1); at+width <= v.Hi; at += max(width, uint64(1)<<g.shift) {
		cells := g.cells[g.cellOf(at) : g.cellOf(at+width-1)+1]
		if !slices.ContainsFunc(cells, func(c cell) bool { return !c.usable() || c.Turns < c.Inputs*fixedOne/512 }) {
			starts = append(starts, at)
		}
	}
	n := min(mostWindows, len(starts))
	for i := range n {
		at := starts[(2*i+1)*len(starts)/(2*n)]
		w := &window{inputs: ranges.Interval{Lo: at, Hi: at + width}, nearest: make([]uint32, width), residual: make([]float32, width)}
		for m := range w.got {
			w.got[m] = make([]uint32, width)
		}
		windows = append(windows, w)
	}
	return windows
}

func init() { engine.Register(new(windowJob)) }

// windowJob reads the outputs and the true values, in pieces that each lie within a window.
type windowJob struct{}

// windowPiece holds its words as bytes, which gob copies whole.
type windowPiece struct {
	First    uint64
	Got      [4][]byte
	Nearest  []byte
	Residual []byte
}

func (*windowJob) Do(t engine.Task, sides *engine.Sides) (pieces []windowPiece, err error) {
	err = sides.Visit(t, func(b *block.Block, got, want *block.Outputs) {
		eachStretch(b, t.Modes, got, want, t.Inputs.Bounds(), windowShift, func(s *stretch) {
			piece := windowPiece{
				First: s.first, Nearest: slices.Clone(block.Bytes(s.want[ranges.Nearest])), Residual: slices.Clone(block.Bytes(s.residual)),
			}
			for _, m := range t.Modes {
				piece.Got[m] = slices.Clone(block.Bytes(s.got[m]))
			}
			pieces = append(pieces, piece)
		})
	})
	return pieces, err
}

func (s *study) read(windows []*window) error {
	if len(windows) == 0 {
		return nil
	}
	var inputs []ranges.Interval
	for _, w := range windows {
		inputs = append(inputs, w.inputs)
	}
	return engine.Each(s.ctx, s.pool.Only(ranges.NewSet(inputs...)), new(windowJob), 0, func(_ engine.Task, pieces []windowPiece) error {
		for _, piece := range pieces {
			w := windows[slices.IndexFunc(windows, func(w *window) bool { return ranges.Set{w.inputs}.Contains(piece.First) })]
			at := piece.First - w.inputs.Lo
			copy(block.Bytes(w.nearest[at:]), piece.Nearest)
			copy(block.Bytes(w.residual[at:]), piece.Residual)
			for m, got := range piece.Got {
				copy(block.Bytes(w.got[m][at:]), got)
			}
		}
		return nil
	})
}

// crossing is an input seen from the rounding boundary that is nearest to its expected value. All are magnitudes.
type crossing struct {
	place          float64 // in the window, from -1 to 1
	x, expected    float64
	boundary, ulp  float64
	tieRises, rose bool
}

// crossings returns the inputs of a window whose outputs in a mode were rounded as rounding says, which is Nearest, Zero
// or Up, since these are magnitudes.
func (w *window) crossings(mode, rounding ranges.Mode) []crossing {
	list := make([]crossing, len(w.nearest))
	var trend parabola
	for i, nearest := range w.nearest {
		nearest &= number.Magnitude
		exact := number.Float32Value(nearest) + number.Float32.Beyond(nearest, w.residual[i])
		list[i] = crossing{place: 2*float64(i)/float64(len(list)) - 1, x: math.Abs(number.Float32Value(uint32(w.inputs.Lo) + uint32(i))), expected: exact}
		if number.Float32.IsNormal(nearest) {
			trend.add(list[i].place, (number.Float32Value(w.got[mode][i]&number.Magnitude)-lastop.Round(exact, rounding))/exact)
		}
	}
	relativeError := trend.solve()
	for i := range list {
		c := &list[i]
		c.expected *= 1 + relativeError(c.place)
		// The boundary divides lower from the float32 after it.
		lower := math.Float32bits(float32(c.expected))
		if rounding == ranges.Zero || rounding == ranges.Nearest && number.Float32Value(lower) > c.expected {
			lower--
		}
		c.ulp, c.rose = number.Float32Value(lower+1)-number.Float32Value(lower), w.got[mode][i]&number.Magnitude > lower
		switch rounding {
		case ranges.Nearest:
			c.boundary, c.tieRises = number.Float32Value(lower)+c.ulp/2, lower%2 == 1
		case ranges.Zero:
			c.boundary, c.tieRises = number.Float32Value(lower+1), true
		default:
			c.boundary = number.Float32Value(lower)
		}
	}
	return slices.DeleteFunc(list, func(c crossing) bool { return !(c.ulp > 0 && c.ulp < math.MaxFloat32) })
}

// contest is how the models did on one window.
type contest struct {
	nearX      bool // the result is near enough to x to be x plus a correction
	likelihood map[lastop.Operation]float64
	noise      map[lastop.Operation]float64 // in ULP
	grain      float64                      // the spacing of a float32 correction, in ULP
	trials     int
	// otherSum is the log-likelihood of a sum whose operand has twice, or half, the correction's spacing. Any sum sends
	// ties to even, and only the spacing shows that it is x that was added.
	otherSum [2]float64
}

// contest scores the models. Each puts an input's threshold in its own place, a fraction of the correction's spacing
// from the rounding boundary. Near it, earlier roundings make the result a matter of chance, so the right model is the
// one whose distances best predict which way the results went.
func (w *window) contest(modes [][2]ranges.Mode) contest {
	middle := len(w.nearest) / 2
	x, y := number.Float32Value(uint32(w.inputs.Lo)+uint32(middle)), number.Float32Value(w.nearest[middle])
	result := contest{
		nearX: math.Abs(y-x) < 0.75*math.Abs(y), grain: 1,
		likelihood: map[lastop.Operation]float64{}, noise: map[lastop.Operation]float64{},
	}
	if result.nearX {
		result.grain = number.Float32.ULP(math.Float32bits(float32(y-x)), 0) / number.Float32.ULP(w.nearest[middle], 0)
	}
	for _, pair := range modes {
		rounding := pair[1]
		if y < 0 {
			rounding = rounding.Mirror()
		}
		onMagnitudes := rounding
		if rounding == ranges.Down {
			onMagnitudes = ranges.Zero
		}
		all := w.crossings(pair[0], onMagnitudes)
		calls, share := closeCalls(all)
		result.trials += len(calls)
		fit := func(op lastop.Operation, scale float64) (likelihood float64, wrong int) {
			trials := make([]trial, len(calls))
			for i, c := range calls {
				gap, shift := c.boundary-c.x, 0.0
				if result.nearX {
					shift = scale * (op.Threshold(c.x, gap, c.tieRises, rounding) - gap)
				}
				trials[i] = trial{(c.expected - c.boundary - shift) / c.ulp, c.place, c.rose}
			}
			return fitLogistic(trials)
		}
		for _, op := range lastop.All() {
			likelihood, wrong := fit(op, 1)
			result.likelihood[op] += likelihood
			result.noise[op] += float64(wrong) / max(share*float64(len(all)), 1) / float64(len(modes))
		}
		for i, scale := range []float64{0.5, 2} {
			likelihood, _ := fit(lastop.Add, scale)
			result.otherSum[i] += likelihood
		}
	}
	return result
}

// closeCalls returns the inputs that noise could have sent either way, and the share of such inputs that they are.
func closeCalls(all []crossing) (calls []crossing, share float64) {
	var wrong float64
	for _, c := range all {
		wrong += float64(count(c.rose != (c.expected > c.boundary)))
	}
	reach := max(0.02, 4*wrong/float64(len(all)))
	for _, c := range all {
		if math.Abs(c.expected-c.boundary) < reach*c.ulp {
			calls = append(calls, c)
		}
	}
	if len(calls) <= mostTrials {
		return calls, 1
	}
	for i := range mostTrials {
		calls[i] = calls[i*len(calls)/mostTrials]
	}
	return calls[:mostTrials], mostTrials / float64(len(calls))
}

func (s *study) findLastOperation(g *grid, piece *Piece) error {
	windows := chooseWindows(g, piece.Inputs)
	if len(windows) < leastWindows {
		piece.Last.Evidence = "too few of these results come near a rounding boundary"
		return nil
	}
	if err := s.read(windows); err != nil {
		return err
	}
	under := func(r Rounding) Last {
		var contests []contest
		for _, w := range windows {
			contests = append(contests, w.contest(r.effective(s.Modes)))
		}
		return weigh(contests)
	}
	piece.Last = under(piece.Rounding)
	if like := piece.Rounding.Like; piece.Last.Operation != "" || len(like) == 0 || like[0] == ranges.Nearest {
		return nil
	}
	// An approximation that is half a ULP off looks like a directed rounding, but for where its ties go.
	biased := piece.Rounding.asNearest()
	if last := under(biased); last.Operation != "" && last.Operation != lastop.Wide {
		if piece.Last, piece.Rounding = last, biased; s.Rounding.Verdict == SetsOwn {
			s.Rounding.Verdict, s.Rounding.Like = Fixed, nil
		}
	}
	return nil
}

func weigh(contests []contest) Last {
	total := map[lastop.Operation]float64{}
	var trials int
	for _, c := range contests {
		for op, likelihood := range c.likelihood {
			total[op] += likelihood
		}
		trials += c.trials
	}
	ranked := lastop.All()
	if !slices.ContainsFunc(contests, func(c contest) bool { return c.nearX }) {
		ranked = []lastop.Operation{lastop.Wide}
	}
	slices.SortStableFunc(ranked, func(a, b lastop.Operation) int { return cmp.Compare(total[b], total[a]) })
	best, last := ranked[0], Last{Scores: map[lastop.Operation]float64{}}
	for _, op := range ranked {
		last.Scores[op] = math.Round(total[op] - total[best])
	}
	var grain, wideNoise float64
	var disputed, otherSum bool
	for _, c := range contests {
		n := float64(len(contests))
		last.Noise, wideNoise, grain = last.Noise+c.noise[best]/n, wideNoise+c.noise[lastop.Wide]/n, grain+min(c.grain, 1.0/16)/n
		disputed = disputed || slices.ContainsFunc(ranked, func(op lastop.Operation) bool { return c.likelihood[op] > c.likelihood[best]+leastLead })
		otherSum = otherSum || slices.Max(c.otherSum[:]) > c.likelihood[lastop.Add]+leastLead
	}
	last.Noise = threeDigits(last.Noise)
	// Any float32 operand would leave a quarter of its spacing, on average.
	switch quiet := wideNoise < grain/25; {
	case quiet && (best == lastop.Wide || last.Scores[lastop.Wide] > -leastLead):
		last.Operation = lastop.Wide
		last.Evidence = fmt.Sprintf("the noise before it is %.1g ULP, less than any float32 step would leave", wideNoise)
	case best == lastop.Wide:
		last.Evidence = fmt.Sprintf("no model that adds to x fits, and the noise before it, %.2g ULP, is too much for a wider result", last.Noise)
	case last.Scores[ranked[1]] > -leastLead:
		last.Evidence = fmt.Sprintf("%s and %s fit about equally", best.Words(), ranked[1].Words())
	case best == lastop.Add && otherSum:
		last.Evidence = "ties go to even as in a sum of two float32s, but the spacing is not that of a correction to x"
	case disputed:
		last.Evidence = fmt.Sprintf("%s fits best, but not everywhere", best.Words())
	default:
		last.Operation = best
		last.Evidence = fmt.Sprintf("on %d close calls its log-likelihood is %.0f above that of the next best, %s",
			trials, -last.Scores[ranked[1]], ranked[1].Words())
	}
	return last
}
