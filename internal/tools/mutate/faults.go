package main

// A fault replaces the one occurrence of right in a file. The packages are tested in turn.
type fault struct{ name, file, right, wrong, packages string }

const (
	kernel  = "./internal/kernel ./runner"
	runner  = "./runner"
	oracle  = "./oracle"
	judge   = "./internal/judge"
	library = "./source/library"
	scripts = "./internal/cli"
)

var faults = []fault{
	{"kernel: the vector loop overlooks a lane", "internal/kernel/outputs_amd64.s", "CMPB      AL, $0xff", "ORB $0x80, AL; CMPB AL, $0xff", kernel},
	{"kernel: one NaN is enough for two", "internal/kernel/outputs_amd64.s", "VPMINSD  Y8, Y9, Y9", "VPMAXSD  Y8, Y9, Y9", kernel},
	{"kernel: the plain loop skips an input", "internal/kernel/compare.go", "for i := start; i < len(got); i++", "for i := start + 1; i < len(got); i++", kernel},
	{"kernel: high and low are swapped below zero", "internal/kernel/compare.go", "above = -above", "above = +above", kernel},
	{"kernel: exact results take a step", "internal/kernel/outputs_amd64.s", "VPSIGND Y1, Y2, Y2", "VPOR Y2, Y2, Y2", kernel},
	{"kernel: up and down are swapped", "internal/kernel/outputs.go", "if mode == ranges.Up {", "if mode == ranges.Down {", kernel},
	{"kernel: a mask loses its last inputs", "internal/kernel/mask.go", "if n%64 != 0 {", "if n%64 > 64 {", kernel},
	{"kernel: a uniform block has a stranger at its head", "internal/kernel/outputs.go", "Equal(list[1:head], list[:head-1]) && ", "", kernel},
	{"judge: results two steps off pass", "internal/judge/values.go", "j.of(fewSteps).mask = s.Few", "", runner},
	{"kernel: a block's last word is not compared", "internal/kernel/outputs.go", "block.Bytes(a), block.Bytes(b)", "block.Bytes(a[:max(len(a), 1)-1]), block.Bytes(b[:max(len(b), 1)-1])", kernel},
	{"screen: the vector loop lets any step pass", "internal/kernel/screen_amd64.s", "VPTEST    Y5, ROOM ", "VPTEST    ZERO, ROOM ", kernel},
	{"screen: the vector loop rounds up for down", "internal/kernel/screen_amd64.s", "SCREEN(3, R11, DOWNWARD", "SCREEN(3, R11, UPWARD", kernel},
	{"screen: infinities and NaNs are numbers", "internal/kernel/screen_amd64.s", "JNZ       huge", "JCS       huge", kernel},
	{"screen: the plain loop lets two steps pass", "internal/kernel/screen.go", "steps+1 > 2 ||", "steps+2 > 4 ||", kernel},
	{"screen: an earlier block's verdict stands", "internal/judge/judge.go", "j.screen.Clear()\n\tif", "if", runner},
	{"screen: a limit is ignored", "internal/judge/values.go", "s.MaxError >= j.rule().Limit", "s.MaxError < 0", runner},
	{"screen: results one step low pass", "internal/judge/values.go", "j.of(results.OneLow).mask = s.Low\n\t\t} else", "} else", runner},

	{"judge: the sign of zero passes", "internal/judge/verdict.go", "v.Kind = results.ZeroSign", "", runner},
	{"judge: NaN bits never count", "internal/judge/verdict.go", "v.Kind = results.OtherNaN", "", runner},
	{"judge: a limit is one-sided", "internal/judge/verdict.go", "offset-allowed <= above && above", "above", runner},
	{"judge: the ULP below a power of two is too large", "internal/number/ulp.go", "towardZero--", "towardZero += 0", runner},
	{"judge: a limit applies in every mode", "internal/judge/findings.go", "l.Applies(b.First, mode)", "l.Applies(b.First, mode) || true", "./runner ./internal/profile"},
	{"judge: a second answer is ignored", "internal/judge/rerun.go", "j.secondAnswers(j.spare.Bits[m])", "j.secondAnswers(k.got[m])", runner},
	{"judge: digests always agree", "internal/sweep/digests.go", "t, sides, sides.Reference, nil", "t, sides, sides.Candidate, nil", runner},
	{"judge: later candidates meet the first's outputs", "internal/sweep/job.go", "err := c.Fill(b", "err := j.candidates[0].Fill(b", runner},
	{"lanes: the last lane is left out", "internal/judge/mixer.go", "for lane := range m.lanes {\n\t\t\t\t\tsee", "for lane := range m.lanes - 1 {\n\t\t\t\t\tsee", runner},
	{"lanes: a wrong answer only moves", "internal/judge/lanes.go", "wrong := l.broken", "wrong := kernel.Mask{}", runner},
	{"lanes: a wrong first answer only moves", "internal/judge/lanes.go", "			wrong.Set(i)\n", "", runner},
	{"lanes: a binade may go without", "internal/judge/lanes.go", "*last != cell &&", "*last > cell &&", runner},
	{"flags: toward zero nothing overflows", "internal/judge/oracle.go", "r.overflowExcess(args, t) >= 0", "false", scripts},
	{"flags: a value under 2^128 overflows", "internal/judge/oracle.go", "return r.excessTo(args, 600)", "return 0", judge},
	{"flags: tininess is always after rounding", "internal/judge/tininess/tininess.go", "return true, residual < -0.25", "return residual < -0.25, residual < -0.25", judge},
	{"profile: any result may be flushed", "internal/judge/standard.go", "size-allowed < 0x1p-126", "size-allowed < 1", "./internal/profile"},
	{"profile: any overflow is near enough", "internal/judge/standard.go", "excess+stepsUnder(got) <= allowed", "excess > -1", "./internal/profile"},
	{"sample: a recording's own is never tried", "internal/engine/sample.go", "case lacking(sampling) >= 0:", "case true:", scripts},

	{"tally: mismatches are replaced, not added", "results/tally.go", "c.Mismatches += other.Mismatches", "c.Mismatches = other.Mismatches", "./results ./runner"},
	{"tally: counts wrap at 32 bits", "results/tally.go", "c.Inputs += other.Inputs", "c.Inputs = uint64(uint32(c.Inputs + other.Inputs))", "./results ./runner"},
	{"tally: ties take the highest input", "results/tally.go", "cmp.Compare(c.WorstIndex, other.WorstIndex)", "cmp.Compare(other.WorstIndex, c.WorstIndex)", "./results ./runner"},
	{"tally: an unfinished run is complete", "results/result.go", "r.Complete = r.Inputs == r.Planned && r.Fault == nil", "r.Complete = r.Fault == nil", "./results ./runner"},
	{"tasks: the negatives are left out", "internal/engine/tasks.go", ".Union(block.Negated(negatives.Intersect(bounds)))", "", runner},
	{"modes: the mode is never set", "source/func.go", "s.run(s.request.State(m), b", "s.run(s.request.State(0), b", runner},
	{"calls: an input is left out", "internal/fenv/foreign_amd64.s", "DO(14); DO(15)", "DO(14)", library},
	{"calls: a run does not advance", "internal/fenv/foreign_amd64.s", "ADDL $16, BX", "ADDL $0, BX", library},
	{"calls: a list does not advance", "internal/fenv/foreign_amd64.s", "ADDQ $(16*24), BP", "ADDQ $0, BP", library},
	{"calls: the third argument is the second", "internal/fenv/foreign_amd64.s", "(24*I+16)(BP), X2", "(24*I+8)(BP), X2", library},
	{"loading: two libraries share a process", "source/library/process.go", "r.sessions > 0 && (!shared || r.path != path)", "false", scripts},
	{"loading: the C library's symbols come first", "source/library/linking_linux.go", "deepBind    = 0x8", "deepBind = 0x100", library},
	{"loading: LD_LIBRARY_PATH joins the sides", "internal/session/overrides.go", "other.Live && o.isSharedBy(side.Side, other.Side)", "false", scripts},
	{"loading: the C worker shares its libraries", "internal/wire/cworker/c/load_posix.h", "dlmopen(LM_ID_NEWLM, path, RTLD_NOW)", "dlopen(path, RTLD_NOW)", scripts},
	{"origin: a changed dependency is the same", "results/origin.go", "case was != is:", "case false:", scripts},
	{"origin: a module is not followed", "internal/wire/scripts/scripts.go", "s.follow(filepath.Dir(path), text)", "_ = text", "./internal/wire/scripts"},
	{"engine: a function may go missing in mid-run", "internal/engine/worker.go", "if errors.Is(err, session.ErrLacks) {", "if false {", scripts},
	{"recording: a page's checksum is ignored", "internal/recording/chunk/decode.go", "checksum(d.page) != d.part.Checksums[page]", "false", "./refdata"},
	{"recording: the file's checksum is ignored", "internal/recording/efr/file.go", "!bytes.Equal(hash.Sum(nil), trailer[8:])", "false", "./refdata"},

	{"oracle: a polynomial's error is ignored", "oracle/run.go", "rule.Margin = margin(err / least)", "rule.Margin = 0", oracle},
	{"oracle: a poor polynomial is trusted", "oracle/run.go", "coefficients, err := y.Polynomial()", "coefficients, err := y.Polynomial(); err /= 4096", oracle},
	{"oracle: a wave's error is ignored", "oracle/wave.go", "sineMargin    = 10", "sineMargin    = 0", oracle},
	{"oracle: a value near a boundary is trusted", "oracle/result.go", "if rad > 0 && (rad > 0x1p-25 ||", "if rad > 1 && (rad > 0x1p-25 ||", oracle},
	{"oracle: ties round away from zero", "oracle/result.go", "steps += steps % 2", "steps++", oracle},

	{"samples: the vector loop moves on idle sources", "internal/kernel/draw_amd64.s", "VBLENDVPD Y2, Y1, Y8, Y8;", "VMOVDQA Y1, Y8;", kernel},
	{"samples: a nudge passes infinity", "internal/kernel/draw_amd64.s", "VPMINSD    float32Infinities<>(SB), X3, X3;", "", kernel},
	{"samples: the plain loop has no runs of ones", "internal/kernel/draw.go", "bits&3 != 0", "true", kernel},
	{"samples: a short constant serves a long batch", "suites/column.go", "c.filled < b.n ||", "c.filled == 0 ||", "./suites"},
	{"samples: a nested choice forgets the outer one", "suites/random.go", "c.choose(rng.active, 0)", "c.choose(-1, 0)", "./suites"},
	{"samples: two inputs exchange an argument", "internal/kernel/args_amd64.s", "VPERMPD $0xb1", "VPERMPD $0xe1", kernel},
	{"proxies: the vector loop loses a tie", "internal/kernel/proxy_amd64.s", "VBLENDVPD  Y3, Y2, Y5, Y5", "", kernel},
	{"proxies: an overflow is exact", "internal/kernel/proxy_amd64.s", "VORPD      Y0, Y4, Y4", "", kernel},
	{"proxies: a sum is not rounded to odd", "internal/kernel/proxy_amd64.s", "VPOR    Y2, Y0, Y0", "NOP", kernel},
	{"proxies: a root near a boundary is trusted", "internal/kernel/proxy_amd64.s", "VBLENDVPD Y6, Y5, Y0, Y0;", "", kernel},
	{"proxies: an open input is not marked", "internal/kernel/proxy_amd64.s", "VMOVMSKPD Y, R11;", "VMOVMSKPD Y, R11; ANDL $7, R11;", kernel},
	{"proxies: no approximation errs", "internal/kernel/proxy.go", "proxyMargin = 16", "proxyMargin = 0", oracle},
	{"proxies: every power of two is exact", "oracle/pow.go", "<< 52), isInteger(exponent)", "<< 52), true", oracle},
}
