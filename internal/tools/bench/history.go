//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/nightly"
	"everyfloat.example/everyfloat/internal/text/words"
)

// history measures the report of a year of nights beside that of a tenth of one.
func (b *bench) history() {
	night := b.realNight()
	if b.err != nil {
		return
	}
	paths := b.storeYear(night)
	if b.err != nil {
		return
	}
	page := func(nights int) string { return filepath.Join(b.folder, fmt.Sprint(nights, ".html")) }
	report := func(nights, times int) func(*bench) cost {
		return func(b *bench) (mean cost) {
			for range times {
				c := b.everyfloat(nil, append([]string{"report", "-o", page(nights)}, paths[len(paths)-nights:]...)...)
				mean.cpu, mean.peak = mean.cpu+c.cpu/float64(times), max(mean.peak, c.peak)
			}
			return mean
		}
	}
	var f figures
	for range *rounds {
		// The short one is repeated, so that the two share a core to the end.
		costs := b.together(report(36, 10), report(365, 1))
		few, many, small, large := costs[0], costs[1], b.sizeKiB(page(36)), b.sizeKiB(page(365))
		f.note("365 nights ÷ 36, CPU", many.cpu/few.cpu)
		f.note("365 nights ÷ 36, memory", many.peak/few.peak)
		f.note("365 nights ÷ 36, page size", large/small)
		f.note("365 nights, CPU seconds", many.cpu)
		f.note("365 nights, MiB of memory", many.peak)
		f.note("365 nights, KiB of page", large)
	}
	b.print(fmt.Sprintf("nights of %s and %.0f KiB", words.Plural(uint64(len(night.Checks)), "check"), b.sizeKiB(paths[0])), f)
}

// realNight runs the C library's quick sample in four modes, accepts it, and returns the night after.
func (b *bench) realNight() (night *nightly.Night) {
	plan, functions := filepath.Join(b.folder, "everyfloat.toml"), "'all'"
	if *thin > 1 {
		functions = "'expf'"
	}
	if b.err == nil {
		b.err = os.WriteFile(plan, []byte("[sweep.libm]\nimpl = 'libm'\nquick = true\nmax-ulp = 1\nfunctions = "+functions), 0o666)
	}
	b.everyfloat(nil, "nightly", "--plan", plan)
	b.everyfloat(nil, "nightly", "accept", "--plan", plan)
	b.everyfloat(nil, "nightly", "--plan", plan)
	if b.err == nil {
		night, b.err = nightly.ReadNight(filepath.Join(b.folder, "everyfloat-nightly", "latest", "night.json"))
	}
	return night
}

// storeYear repeats a night's checks up to 70. Each night has a new commit, which moves a bit of one check.
func (b *bench) storeYear(night *nightly.Night) (paths []string) {
	for ran := slices.Clone(night.Checks); *thin == 1 && len(night.Checks) < 70; {
		again := ran[len(night.Checks)%len(ran)]
		again.Name = fmt.Sprint("libm", len(night.Checks)/len(ran))
		night.Checks = append(night.Checks, again)
	}
	for day := 0; day < 365 && b.err == nil; day++ {
		night.Started = night.Started.AddDate(0, 0, 1)
		night.Revision = &nightly.Revision{Commit: fmt.Sprintf("%040x", day), Subject: fmt.Sprint("Tune the polynomial, step ", day)}
		night.Checks[day%len(night.Checks)].Outputs = fmt.Sprintf("%064x", day)
		paths = append(paths, filepath.Join(b.folder, fmt.Sprint(day, ".json")))
		b.err = files.Write(paths[day], night.WriteJSON)
	}
	return paths
}

func (b *bench) sizeKiB(path string) float64 {
	info, err := os.Stat(path)
	if err != nil {
		b.err = cmp.Or(b.err, err)
		return 0
	}
	return float64(info.Size()) / 1024
}
