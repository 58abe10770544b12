package emit

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"go/format"
	"hash/crc32"
	"runtime"
	"text/template"

	"golang.org/x/sync/errgroup"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/fit/model"
	"everyfloat.example/everyfloat/ranges"
)

// digest holds the CRC-32 of an interval's little-endian results: of all, and of those a stride apart. Unlike a
// faster hash it is in Go's standard library, and no change to a single result can escape it.
type digest struct {
	ranges.Interval
	Stride      uint64
	Sample, All uint32
}

// GoTest returns a test of the function that [Go] declares. It runs the model on every input that it covers.
func GoTest(ctx context.Context, m *model.Model, pkg, name string) ([]byte, error) {
	if err := checkGoNames(pkg, name); err != nil {
		return nil, err
	}
	f := testFile{Package: pkg, Name: name}
	const sampled = 1 << 16
	for _, p := range m.Pieces {
		for _, v := range p.Covers() {
			f.Digests = append(f.Digests, digest{Interval: v, Stride: v.Count()/sampled | 1})
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range f.Digests {
		group.Go(func() error { return f.Digests[i].compute(ctx, model.NewEvaluator(m)) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return f.render()
}

//go:embed gotest.tmpl
var testTemplate string

type testFile struct {
	Package, Name string
	Digests       []digest
}

func (f testFile) render() ([]byte, error) {
	t, err := template.New("").Funcs(template.FuncMap{"hex": func(v any) string { return fmt.Sprintf("0x%08x", v) }}).Parse(testTemplate)
	if err != nil {
		return nil, err
	}
	var code bytes.Buffer
	if err := t.Execute(&code, f); err != nil {
		return nil, err
	}
	return format.Source(code.Bytes())
}

func (d *digest) compute(ctx context.Context, e *model.Evaluator) error {
	out := make([]uint32, 1<<13)
	raw := block.Bytes(out)
	for lo, next := d.Lo, d.Lo; lo < d.Hi && ctx.Err() == nil; lo += uint64(len(out)) {
		out = out[:min(uint64(len(out)), d.Hi-lo)]
		e.Fill(uint32(lo), out)
		d.All = crc32.Update(d.All, crc32.IEEETable, raw[:4*len(out)])
		for ; next < lo+uint64(len(out)); next += d.Stride {
			d.Sample = crc32.Update(d.Sample, crc32.IEEETable, raw[4*(next-lo):][:4])
		}
	}
	return context.Cause(ctx)
}
