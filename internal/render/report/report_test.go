package report_test

import (
	"bytes"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/nightly/moved"
	"everyfloat.example/everyfloat/internal/render/report"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

const hostile = `<script>console.error("ran")</script>`

func sweep(t testing.TB, candidate source.Source, modes ...ranges.Mode) *results.Result {
	t.Helper()
	r, err := runner.Sweep(t.Context(), runner.Plan{Suite: suites.Asin, Candidate: candidate, Ranges: ranges.Values(0.499, 0.503), Modes: modes})
	if err != nil {
		t.Fatal(err)
	}
	r.Command = []string{"everyfloat", "sweep", "asinf", "--impl", candidate.String()}
	return r
}

func html(t testing.TB, r report.Report) string {
	t.Helper()
	var page strings.Builder
	if err := report.Write(&page, r); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func noProgress(string) (update func(done, total uint64), wipe func()) { return nil, func() {} }

func has(t *testing.T, page string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

// night has a pass, a changed failure, and a library that did not load.
func night(t testing.TB) *nightly.Night {
	odd := sweep(t, source.Shipped("musl"), ranges.Nearest, ranges.Up)
	odd.Candidate.Source, odd.Candidate.Origin.Version, odd.Command[4], odd.Notes = hostile, hostile, hostile, []string{hostile}
	change := &nightly.Change{
		Compared: 1000, Changed: 1, Counted: "inputs", Origin: []string{`version was "2.35" and is "2.36"`}, Faults: &nightly.Faults{New: 1, Unchanged: 7, ByInput: true},
		Modes: []moved.Tally{{Mode: ranges.Up, Changed: 1, Blocks: ranges.Span(0x3f000000, 0x3f100000), Examples: []moved.Example{
			{Input: "3f000001", InputDecimal: "0.50000006", Was: "3f060a93", Now: "3f060a92"},
		}}},
	}
	return &nightly.Night{Plan: "everyfloat.toml", Status: nightly.Error, Checks: []nightly.Outcome{
		{Name: "oracle", Function: "asinf", Status: nightly.Pass, Result: sweep(t, source.Exact()), Recording: "0"},
		{Name: "glibc", Function: "asinf", Status: nightly.Fail, Result: sweep(t, source.Shipped("glibc")), Change: change},
		{Name: "glibc", Function: "sinpif", Status: nightly.Error, Error: "libm.so.6 has no symbol sinpif"},
		{Name: hostile, Function: "asinf", Status: nightly.Pass, Gate: nightly.GateBits, Result: odd, Change: &nightly.Change{Compared: odd.Inputs}},
	}}
}

func TestNightShowsChangesErrorsAndGates(t *testing.T) {
	page := html(t, report.FromNight(night(t)))
	has(t, page, "ERROR: 2 of 4 checks passed", "Δ 1 output changed", "3f000001 (0.50000006) gave 3f060a93 and now gives 3f060a92",
		"1 new, 0 fixed and 7 unchanged", "the baseline lacks the other", "has no symbol sinpif", "It has no baseline", "its gate is &#34;bits&#34;",
		"0.897694 ULP", "--impl shipped:glibc --mode nearest --range 3f0063e6:3f0063e7", "not run", `<path d="M`, "&lt;script&gt;")
	if strings.Contains(page, "<script") || strings.Contains(page, "ZgotmplZ") {
		t.Error("a name became markup, or the template refused a value")
	}
}

func TestUnfinishedSweepIsNoPass(t *testing.T) {
	result := sweep(t, source.Exact(), ranges.Nearest)
	result.Planned++
	result.Add(nil)
	var r report.Report
	r.AddSweep(result)
	if page := html(t, r); strings.Contains(page, "✓&nbsp;") || !strings.Contains(page, "INCOMPLETE: 0 of 1 sweep passed") {
		t.Errorf("got %s", page)
	}
}

func TestBaselineOfTallies(t *testing.T) {
	for want, earlier := range map[string]*results.Result{
		"The tallies equal": sweep(t, source.Shipped("glibc"), ranges.Nearest),
		"Δ was 0":           sweep(t, source.Exact(), ranges.Nearest),
		"Not compared: the plans differ in their m": sweep(t, source.Shipped("glibc"), ranges.Up),
	} {
		var r, old report.Report
		r.AddSweep(sweep(t, source.Shipped("glibc"), ranges.Nearest))
		old.AddSweep(earlier)
		r.CompareWith(old.Entries)
		has(t, html(t, r), want)
	}
}

func TestSignatureIsOfTheCodeThatWasSwept(t *testing.T) {
	var r report.Report
	r.AddSweep(sweep(t, source.Shipped("glibc"), ranges.Nearest))
	e := &r.Entries[0]
	e.Result.Candidate.Source = "shipped:musl"
	var warnings strings.Builder
	err := r.Draw(t.Context(), report.Drawing{Progress: noProgress, Warnings: &warnings})
	if err != nil || !strings.Contains(warnings.String(), "not the code that was swept") || e.Signature != nil {
		t.Errorf("got %v, and the warnings %q", err, &warnings)
	}
}

func FuzzAnyResultThatReadsIsReported(f *testing.F) {
	var seed bytes.Buffer
	if err := sweep(f, source.Shipped("glibc"), ranges.Up).WriteJSON(&seed); err != nil {
		f.Fatal(err)
	}
	f.Add(seed.Bytes())
	f.Add([]byte(`{"format_version":1,"complete":true,"modes":[{"mode":"up"}],"plan":{"modes":["up"]}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if result, err := results.ReadJSON(bytes.NewReader(text)); err == nil {
			var r report.Report
			r.AddSweep(result)
			if r.CompareWith(r.Entries); strings.Contains(html(t, r), "<script") {
				t.Error("a name became markup")
			}
		}
	})
}
