package export

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/internal/vectors"
)

// writeCSV marks bits with 0x, which a spreadsheet keeps as text, and starts no cell with a sign.
func writeCSV(d *document) ([]byte, error) {
	arity := 0
	for _, t := range d.tables {
		arity = max(arity, len(t.suite.Spec().Args))
	}
	// x and y would be the wrong way round for atan2f.
	rows := [][]string{slices.Concat([]string{"function", "mode"}, []string{"op1", "op2", "op3"}[:arity], []string{"expected", "got", "error", "note", "description"})}
	for _, t := range d.tables {
		for _, c := range t.cases {
			args, want := t.marked(c)
			if c.anyNaN {
				want = "nan"
			}
			got, _ := t.suite.Output(c.got)
			rows = append(rows, slices.Concat([]string{t.suite.Name(), c.mode.String()}, args, make([]string, arity-len(args)),
				[]string{want, "0x" + got, c.err, cmp.Or(string(c.kind), "passes"), t.call(c)}))
		}
	}
	text := bytes.NewBufferString(d.header("#"))
	err := csv.NewWriter(text).WriteAll(rows)
	return text.Bytes(), err
}

func writeArm(d *document) ([]byte, error) {
	text := []byte(d.header(";"))
	for _, t := range d.tables {
		spec := t.suite.Spec()
		for _, c := range t.cases {
			text = fmt.Appendf(text, "; %s\nfunc=%s", t.comment(c), t.suite.Name())
			for i, kind := range spec.Args {
				text = fmt.Appendf(text, " op%d=%s", i+1, kind.Hex(c.args[i]))
			}
			text = fmt.Appendf(text, " result=%s\n", spec.Result.Hex(uint64(c.want)))
		}
	}
	return text, nil
}

// writeCoreMath gives each input once, in however many modes it is among the worst.
func writeCoreMath(d *document) ([]byte, error) {
	t := &d.tables[0]
	text := fmt.Appendf(nil, "%s %s\n%s", vectors.CoreMathMark, t.suite.Name(), d.header("#"))
	seen := map[[3]uint64]bool{}
	t.cases = slices.DeleteFunc(t.cases, func(c testCase) bool {
		again := seen[c.args]
		seen[c.args] = true
		return again
	})
	for _, c := range t.cases {
		var args []string
		for i, kind := range t.suite.Spec().Args {
			args = append(args, exactValue(number.Of(kind), c.args[i]))
		}
		text = fmt.Appendf(text, "%s\n", strings.Join(args, ","))
	}
	return text, nil
}

// exactValue writes a number as a value that keeps all its bits.
func exactValue(f *number.Format, bits uint64) string {
	x, sign := f.Value(bits), "+"
	if bits>>(f.Bits-1) != 0 {
		sign = "-"
	}
	switch {
	case !f.IsFloat():
		return f.Decimal(bits)
	case math.IsInf(x, 0):
		return sign + "inf"
	case !math.IsNaN(x):
		return strconv.FormatFloat(x, 'x', -1, 64)
	}
	name, payload := "nan", bits&(1<<(f.Precision-2)-1)
	if f.IsSignalling(bits) {
		name = "snan"
	}
	if payload == 0 {
		return sign + name
	}
	return fmt.Sprintf("%s%s(%#x)", sign, name, payload)
}
