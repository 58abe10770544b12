package source

import (
	"fmt"
	"os"
	"sort"
	"time"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/recording/rawdump"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/refdata"
	"everyfloat.example/everyfloat/results"
)

type dump struct {
	*os.File
	info   session.Info
	width  int      // of an output, in bytes
	before []uint64 // how many outputs come before each interval of the coverage
}

func openDump(source file, request *session.Request) (session.Session, error) {
	path := string(source)
	stat, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	coverage, err := dumpCoverage(path, uint64(stat.Size()), request)
	if err != nil {
		return nil, err
	}
	mode := ranges.Nearest
	if len(request.Modes) == 1 {
		mode = request.Modes[0]
	}
	origin := results.Origin{
		Library: path, Version: "a raw dump, taken to be in mode " + mode.String(),
		Details: map[string]string{"modified": stat.ModTime().UTC().Format(time.RFC3339Nano)},
	}
	d := &dump{width: rawdump.Width(request.Suite), info: session.Info{
		Side: results.Side{Source: source.String(), Origin: origin}, Modes: []ranges.Mode{mode}, Coverage: coverage,
	}}
	var before uint64
	for _, v := range coverage {
		d.before, before = append(d.before, before), before+v.Count()
	}
	if d.File, err = os.Open(path); err != nil {
		return nil, err
	}
	return d, nil
}

func dumpCoverage(path string, size uint64, request *session.Request) (ranges.Set, error) {
	function, inputs, err := rawdump.Holds(path, int64(size), request.Suite)
	if err != nil {
		return nil, err
	}
	if function == "" {
		if want := uint64(rawdump.Width(request.Suite)) * request.Ranges.Count(); size != want {
			return nil, fmt.Errorf("%s: %w, nor a raw dump named FUNC-LO-HI-LABEL.dat; it has %d bytes, and a dump of %s has %d; name a file that everyfloat record or dump wrote",
				path, refdata.ErrNotRecording, size, request.Ranges, want)
		}
		return request.Ranges, nil
	}
	return ranges.NewSet(inputs), nil
}

func (d *dump) Info() session.Info { return d.info }

func (d *dump) Fill(b *block.Block, _ []ranges.Mode, out *block.Outputs) error {
	coverage := d.info.Coverage
	return eachRun(b, out.Bits[d.info.Modes[0]], func(dst []uint32, first uint64) error {
		at := sort.Search(len(coverage), func(i int) bool { return coverage[i].Hi >= first+uint64(len(dst)) })
		if at == len(coverage) || first < coverage[at].Lo {
			return fmt.Errorf("%s has no output for input %08x", d.Name(), first)
		}
		if _, err := d.ReadAt(block.Bytes(dst)[:len(dst)*d.width], int64(d.before[at]+first-coverage[at].Lo)*int64(d.width)); err != nil {
			return fmt.Errorf("reading %s: %w", d.Name(), err)
		}
		rawdump.Unpack(block.Bytes(dst), d.width)
		return nil
	})
}
