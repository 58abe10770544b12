package report_test

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/render/report"
	"everyfloat.example/everyfloat/internal/sweep/moved"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/runner"
	"everyfloat.example/everyfloat/source"
	"everyfloat.example/everyfloat/suites"
)

const hostile = `<script>console.error("ran")</script>`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sweep(t testing.TB, candidate source.Source, modes ...ranges.Mode) *results.Result {
	t.Helper()
	r, err := runner.Sweep(t.Context(), runner.Plan{Suite: suites.Asin, Candidate: candidate, Ranges: ranges.Values(0.499, 0.503), Modes: modes})
	if err != nil {
		t.Fatal(err)
	}
	r.Command = []string{"everyfloat", "sweep", "asinf", "--impl", candidate.String()}
	r.Add(nil)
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

func lacks(t *testing.T, page string, unwanted ...string) {
	t.Helper()
	for _, text := range unwanted {
		if strings.Contains(page, text) {
			t.Errorf("the page has %q", text)
		}
	}
}

func changedBit() *nightly.Change {
	return &nightly.Change{
		Compared: 1000, Changed: 1, Counted: "inputs", Origin: []string{`version was "2.35" and is "2.36"`}, Faults: &nightly.Faults{New: 1, Unchanged: 7, ByInput: true},
		Modes: []moved.Tally{{Mode: ranges.Up, Changed: 1, Blocks: ranges.Span(0x3f000000, 0x3f100000), Examples: []moved.Example{
			{Input: "3f000001", InputDecimal: "0.50000006", Was: "3f060a93", Now: "3f060a92"},
		}}},
		Reproduce: "everyfloat sweep asinf --impl lib:./libmine.so --ref file:baselines/mine/asinf.efr --mode up --range 3f000001:3f000002",
		Bisect:    "everyfloat nightly bisect mine/asinf",
	}
}

// unfused is the sweep of a multiply-add that rounds twice.
func unfused(t testing.TB) *results.Result {
	t.Helper()
	r, err := runner.Sweep(t.Context(), runner.Plan{
		Suite: suites.FMA, Candidate: source.Func(func(x, y, z float32) float32 { return float32(x*y) + z }),
		Ranges: ranges.Span(0, 1<<14), Modes: []ranges.Mode{ranges.Nearest}, Worst: 3,
	})
	if err != nil {
		t.Fatal(err)
	}
	r.Command = []string{"everyfloat", "sweep", "fmaf", "--impl", "lib:./libmine.so"}
	r.Add(nil)
	return r
}

// night has a pass, a broken policy, a library that did not load, a pass by its gate, and a changed bit with no mismatch.
func night(t testing.TB) *nightly.Night {
	odd := sweep(t, source.Shipped("musl"), ranges.Nearest, ranges.Up)
	odd.Candidate.Source, odd.Candidate.Origin.Version, odd.Command[4], odd.Notes = hostile, hostile, hostile, []string{hostile}
	exact, all := sweep(t, source.Exact()), nightly.GateAll
	return &nightly.Night{
		Plan: "everyfloat.toml", Status: nightly.Error, Started: firstNight,
		Revision: &nightly.Revision{Commit: "4be1c0ffee5a17d2", Subject: "Shorten the polynomial of asinf", Modified: true},
		Checks: []nightly.Outcome{
			{Name: "oracle", Function: "asinf", Gate: all, Status: nightly.Pass, Result: exact, Recording: "0"},
			{Name: "glibc", Function: "asinf", Gate: all, Status: nightly.Fail, Result: sweep(t, source.Shipped("glibc"))},
			{Name: "glibc", Function: "sinpif", Gate: all, Status: nightly.Error, Error: "libm.so.6 has no symbol sinpif"},
			{Name: hostile, Function: "asinf", Gate: nightly.GateBits, Status: nightly.Pass, Result: odd, Change: &nightly.Change{Compared: odd.Inputs}},
			{Name: "mine", Function: "asinf", Gate: all, Status: nightly.Fail, Result: exact, Change: changedBit()},
		},
	}
}

func TestNightShowsChangesErrorsAndGates(t *testing.T) {
	page := html(t, report.FromNight(night(t)))
	has(t, page, "Δ 1 output changed", "3f000001 (0.50000006) gave 3f060a93 and now gives 3f060a92", "4be1c0ffee5a (Shorten the polynomial of asinf) with uncommitted",
		"1 new, 0 fixed and 7 unchanged", "the baseline lacks the other", "has no symbol sinpif", "It has no baseline",
		"0.897694 ULP", "--impl shipped:glibc --mode nearest --range 3f0063e6:3f0063e7", "not run", `<path d="M`, "&lt;script&gt;", "<span>1 step</span>")
	lacks(t, page, "<script", "ZgotmplZ")
	for _, command := range []string{changedBit().Reproduce, changedBit().Bisect} {
		if count := strings.Count(page, command); count != 1 {
			t.Errorf("%q is there %d times", command, count)
		}
	}
	if order := regexp.MustCompile(`<section id="(e\d)`).FindAllStringSubmatch(page, -1); order[0][1]+order[1][1]+order[2][1] != "e2e5e3" {
		t.Errorf("failures and errors are not first: %v", order)
	}
}

func TestEachCheckHasOneVerdictWithItsReason(t *testing.T) {
	exact, wrong := sweep(t, source.Exact(), ranges.Up), sweep(t, source.Shipped("glibc"), ranges.Up)
	old := changedBit()
	old.Reproduce, old.Bisect = "", ""
	for _, c := range []struct {
		nightly.Outcome
		reason, command string
	}{
		{nightly.Outcome{Gate: "all", Status: "fail", Result: exact, Change: changedBit()}, "It has 1 output that changed from the baseline", changedBit().Reproduce},
		{nightly.Outcome{Gate: "all", Status: "fail", Result: exact, Change: old}, "1 output that changed", "everyfloat nightly --plan p.toml"},
		{nightly.Outcome{Gate: "all", Status: "fail", Result: exact, Change: &nightly.Change{Lanes: 2}}, "2 answers in mixed lanes", "everyfloat nightly --plan p.toml"},
		{nightly.Outcome{Gate: "bits", Status: "fail", Result: wrong, Change: changedBit()}, `"bits" does not allow 1 output that changed`, changedBit().Reproduce},
		{nightly.Outcome{Gate: "accuracy", Status: "fail", Result: wrong, Change: changedBit()}, "mismatches: 1-ulp-", wrong.Reproduce},
		{nightly.Outcome{Gate: "all", Status: "fail", Result: wrong, Change: old}, "from the baseline and", wrong.Reproduce},
		{nightly.Outcome{Gate: "bits", Status: "fail", Result: wrong, Change: old}, "1 output that changed", "everyfloat nightly --plan p.toml"},
		{nightly.Outcome{Gate: "bits", Status: "error", Result: exact, Error: "no baseline"}, "could not be checked", "everyfloat nightly --plan p.toml"},
		{nightly.Outcome{Gate: "bits", Status: "pass", Result: wrong, Change: &nightly.Change{Compared: wrong.Inputs}}, `Its gate "bits" allows`, ""},
		{nightly.Outcome{Gate: "no-worse", Status: "pass", Result: wrong, Change: changedBit()}, `"no-worse" allows 1 output that changed from the baseline and`, ""},
		{nightly.Outcome{Gate: "all", Status: "pass", Result: exact, Change: &nightly.Change{Compared: 1}}, "has only some of these inputs", ""},
	} {
		r := report.FromNight(&nightly.Night{Plan: "p.toml", Status: c.Status, Checks: []nightly.Outcome{c.Outcome}})
		e, command := r.Entries[0], ""
		if len(e.Commands) > 0 {
			command = e.Commands[0].Line
		}
		if !strings.Contains(e.Reason, c.reason) || command != c.command {
			t.Errorf("%s under %s: the reason is %q and the command %q", c.Status, c.Gate, e.Reason, command)
		}
		_, body, _ := strings.Cut(html(t, r), "<main>")
		for _, found := range regexp.MustCompile(`class="(?:status |of-)?(pass|fail|error)"|PASS|FAIL`).FindAllStringSubmatch(body, -1) {
			if found[1] != string(c.Status) {
				t.Errorf("%s under %s: the page has %s", c.Status, c.Gate, found[0])
			}
		}
	}
}

func TestSeveralArgumentsAreLocatedByValue(t *testing.T) {
	result := unfused(t)
	var r report.Report
	r.AddSweep(result)
	page := html(t, r)
	has(t, page, "FAIL: 1 of 1 sweep failed", "Worst cases: 3", result.Modes[0].Worst[0].Input, "<span>x in ", ", z in ")
	lacks(t, page, "<svg")

	// An earlier release kept none of these.
	m := &result.Modes[0]
	m.Histogram, m.Worst, m.Kinds[0].Regions = nil, nil, nil
	lacks(t, html(t, r), "<figure", "Worst cases")
}

func TestFailedBuildShowsItsOutput(t *testing.T) {
	page := html(t, report.FromNight(&nightly.Night{Status: nightly.Error, Unfinished: "the build failed:\nasin.c:3: error\n" + hostile}))
	has(t, page, "the build failed:</p>", "<pre>asin.c:3: error\n&lt;script&gt;")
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
