package plot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

var nearestOnly = []ranges.Mode{ranges.Nearest}

func measure(t *testing.T, r Request, sources ...source.Source) *Figure {
	t.Helper()
	if r.Sources = sources; r.Plan.Suite == nil {
		r.Plan.Suite = suites.Asin
	}
	f, err := Measure(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range f.panels {
		var total uint64
		for i := range p.columns {
			total += p.columns[i].total()
		}
		if total != f.inputs.Count() {
			t.Fatalf("the panel of %s holds %d inputs of %d", p.mode, total, f.inputs.Count())
		}
	}
	return f
}

func draws(t *testing.T, f *Figure, format string) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := f.Write(&file, format); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func asin(x float32) float32 { return float32(math.Asin(float64(x))) }

// planted is asin with the given results in place of its own.
func planted(faults map[uint32]uint32) source.Source {
	return source.Func(func(x float32) float32 {
		if bits, ok := faults[math.Float32bits(x)]; ok {
			return math.Float32frombits(bits)
		}
		return asin(x)
	})
}

func TestCellsMatchAPlainCount(t *testing.T) {
	// The results cross -0.5, where a ULP doubles.
	inputs := ranges.Span(0xbef50000, 0xbef60000)
	noisy := func(x float32) float32 {
		return math.Float32frombits(math.Float32bits(asin(x)) + math.Float32bits(x)%3 - 1)
	}
	f := measure(t, Request{Plan: runner.Plan{Ranges: inputs, Modes: nearestOnly}, Y: Limits{-1, 3}}, source.Func(noisy))
	p := f.panels[0]
	var under uint64
	for _, run := range f.x.runs {
		for at := run.Lo; at < run.Hi; at++ {
			x := math.Float32frombits(uint32(at))
			exact := math.Asin(float64(x))
			_, exponent := math.Frexp(exact)
			if e := math.Ldexp(float64(noisy(x))-exact, 24-exponent); e < -1 {
				under++
			} else {
				p.columns[run.Column].Rows[int(f.y.share(e)*float64(f.y.Rows))]--
			}
		}
	}
	var off int
	p.eachShare(func(int, int, float64) { off++ })
	// A few errors lie within a float32's precision of the edge of a row.
	if off > 20 || under != p.inLane(below) || under == 0 || f.x.runs[0].Column != f.x.columns-1 {
		t.Errorf("%d cells differ; %d are below, want %d; the first input is in column %d", off, p.inLane(below), under, f.x.runs[0].Column)
	}
}

func TestSmallFormatsAreDrawnInTheirOwnULP(t *testing.T) {
	suite, _ := suites.Lookup("asinf16")
	for _, mode := range []ranges.Mode{ranges.Nearest, ranges.Up} {
		plan := runner.Plan{Suite: suite, Ranges: ranges.Span(0xb000, 0xbc00), Modes: []ranges.Mode{mode}}
		f := measure(t, Request{Plan: plan}, source.Exact())
		p, off := f.panels[0], 0
		for _, run := range f.x.runs {
			for at := run.Lo; at < run.Hi; at++ {
				exact := math.Asin(suites.Float16.Value(at))
				_, exponent := math.Frexp(exact)
				units := math.Ldexp(exact, 11-exponent)
				rounded := map[ranges.Mode]float64{ranges.Nearest: math.RoundToEven(units), ranges.Up: math.Ceil(units)}[mode]
				p.columns[run.Column].Rows[int(f.y.share(rounded-units)*float64(f.y.Rows))]--
			}
		}
		if p.eachShare(func(int, int, float64) { off++ }); off > 4 || f.x.lo != -0.99951171875 || f.x.hi != -0.125 {
			t.Errorf("in %s, %d cells differ, and x runs from %g to %g", mode, off, f.x.lo, f.x.hi)
		}
	}
}

func TestTheFirstOfEqualErrorsIsTheLargest(t *testing.T) {
	const first = 0x3f000000
	for _, step := range []int32{1, -1} {
		off := source.Func(func(x float32) float32 { return math.Float32frombits(math.Float32bits(x) + uint32(step)) })
		plan := runner.Plan{Suite: suites.Fabs, Ranges: ranges.Span(first+8, first+1<<18), Modes: nearestOnly, Jobs: 1}
		if e := measure(t, Request{Plan: plan}, off).panels[0].largest(); e != (extreme{float64(step), first + 8}) {
			t.Errorf("got %g at %08x", e.Error, e.Index)
		}
	}
}

func TestOneStrayResultIsVisible(t *testing.T) {
	faulty := planted(map[uint32]uint32{0x3f7f0123: 0x7fc00000, 0x3f7f1234: 0xff800000, 0x3f7f2345: 0x40800000, 0x3f7f3456: 0, 0x3f800010: 0})
	f := measure(t, Request{Plan: runner.Plan{Ranges: ranges.Span(0x3f7f0000, 0x3f808000), Modes: nearestOnly}}, faulty)
	p := f.panels[0]
	for l, want := range map[lane]uint64{above: 1, below: 1, oneNaN: 2, wrongInfinity: 1, bothNaN: 0x7ffe, rightInfinity: 0} {
		if got := p.inLane(l); got != want {
			t.Errorf("lane %d has %d, want %d", l, got, want)
		}
	}
	if f.y.size() > 1 || !strings.HasSuffix(f.summary(p), "at 3f7f2345; 2 off scale; 3 NaN or ∞") || len(f.boundaries()) != 1 {
		t.Errorf("got limits %v, boundaries %v and %q", f.y, f.boundaries(), f.summary(p))
	}
	picture, err := png.Decode(bytes.NewReader(draws(t, f, "png")))
	if err != nil {
		t.Fatal(err)
	}
	b := f.page().boxes[0]
	for index, y := range map[uint64]float64{
		0x3f7f2345: b.y - stripHeight/2, 0x3f7f1234: b.y - 3*stripHeight/2, 0x3f7f0123: b.y - 5*stripHeight/2, 0x3f7f3456: b.bottom() + stripHeight/2,
	} {
		if r, g, _, _ := picture.At(int(b.x+b.width*f.x.share(f.x.position(index))), int(y)).RGBA(); r < g*3/2 {
			t.Errorf("input %08x has no mark", index)
		}
	}
}

func TestOverflowIsNotAFault(t *testing.T) {
	f := measure(t, Request{Plan: runner.Plan{Suite: suites.Exp, Ranges: ranges.Span(0x42b17000, 0x42b1a000)}}, source.Exact())
	for _, p := range f.panels {
		if p.inLane(rightInfinity) != 0x42b1a000-0x42b17218 || p.inLane(wrongInfinity) != 0 {
			t.Errorf("mode %s: %d right and %d wrong", p.mode, p.inLane(rightInfinity), p.inLane(wrongInfinity))
		}
	}
}

func TestDifferencesHaveARowEach(t *testing.T) {
	up := math.Float32bits(asin(-0.25)) - 2
	plan := runner.Plan{Reference: source.Func(asin), Ranges: ranges.Span(0xbe7f0000, 0xbe810000), Modes: nearestOnly}
	f := measure(t, Request{Plan: plan, X: Bits}, planted(map[uint32]uint32{0xbe800000: up}))
	if c := f.panels[0].columns[f.x.columns/2]; f.y.Rows != 5 || c.Rows[4] != 1 || c.Rows[2] != c.total()-1 {
		t.Errorf("got %v", c)
	}
}

// The published signature: the error steps up at 0.5, and its mean is a wave below that.
func TestGlibcHasASplitAndAWave(t *testing.T) {
	f := measure(t, Request{Plan: runner.Plan{Ranges: ranges.Values(0.25, 0.625), Modes: nearestOnly}}, source.Shipped("glibc"))
	at := func(x float32) (mean, top float64) {
		c := f.panels[0].columns[new(f.gauge()).runOf(uint64(math.Float32bits(x))).Column]
		for row, n := range c.Rows {
			if mean += float64(n) * f.y.centre(row) / float64(c.total()); n > 0 {
				top = f.y.centre(row)
			}
		}
		return mean, top
	}
	crest, _ := at(0.355)
	trough, _ := at(0.435)
	_, before := at(0.499)
	_, after := at(0.501)
	if summary := f.summary(f.panels[0]); crest < 0.04 || trough > -0.07 || before > 0.6 || after < 0.8 || summary != "largest 0.8977 at 3f0063e6" {
		t.Errorf("means %g and %g, tops %g and %g, %s", crest, trough, before, after, summary)
	}
}

func TestJobsDoNotMatter(t *testing.T) {
	request := Request{Plan: runner.Plan{Ranges: ranges.Values(0.45, 0.55), Modes: nearestOnly, Jobs: 1}}
	one := draws(t, measure(t, request, source.Shipped("musl")), "svg")
	request.Plan.Jobs = 3
	if !bytes.Equal(one, draws(t, measure(t, request, source.Shipped("musl")), "svg")) {
		t.Error("three jobs drew another picture than one")
	}
}

func TestAwkwardRangesAreDrawn(t *testing.T) {
	for _, inputs := range []ranges.Set{
		ranges.Span(0, 1), ranges.Span(0x3f000000, 0x3f000003), ranges.Values(-1e-44, 1e-44),
		ranges.Span(0, 9).Union(ranges.Span(0xfffffff0, 1<<32)),
	} {
		f := measure(t, Request{Plan: runner.Plan{Ranges: inputs, Modes: nearestOnly}}, source.Exact())
		if svg := string(draws(t, f, "svg")); strings.Contains(svg, "NaN,") || strings.Contains(svg, "Inf") || len(f.page().xTicks) == 0 {
			t.Errorf("%s has no ticks, or a coordinate that is not finite", inputs)
		}
	}
}

func TestLabelsStayText(t *testing.T) {
	request := Request{Plan: runner.Plan{Ranges: ranges.Span(0x3f000000, 0x3f000100), Modes: nearestOnly}, Labels: []string{"<script>\x01&$x$"}}
	decoder := xml.NewDecoder(bytes.NewReader(draws(t, measure(t, request, source.Exact()), "svg")))
	var texts strings.Builder
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			texts.Write(text)
		}
	}
	if !strings.Contains(texts.String(), "<script> &$x$, nearest") {
		t.Errorf("the text is %q", texts.String())
	}
}

func FuzzParseLimits(f *testing.F) {
	for _, seed := range []string{"-1..1", "0.5..0.5", "nan..1", "-inf..inf", "1...2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if l, err := ParseLimits(text); err == nil && !(float32(l.Lo) < float32(l.Hi) && l.size() <= widestLimit) {
			t.Errorf("%q gave %v", text, l)
		}
	})
}
