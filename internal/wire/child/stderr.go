package child

import (
	"regexp"
	"strings"
)

const keptLines, longestLine = 5, 300

// goCrash matches the first line of the Go runtime's report, after which come only stacks and registers.
var goCrash = regexp.MustCompile(`^(SIG[A-Z]+: |fatal error: |panic: |Exception 0x|unexpected fault address)`)

// digest keeps the last few lines of a stream, in bounded memory.
type digest struct {
	lines   []string
	line    []byte
	crashed bool
}

func (d *digest) Write(data []byte) (int, error) {
	for _, c := range data {
		if c == '\n' {
			d.endLine()
		} else if len(d.line) < longestLine {
			d.line = append(d.line, c)
		}
	}
	return len(data), nil
}

func (d *digest) endLine() {
	line := strings.TrimSpace(strings.ToValidUTF8(string(d.line), "?"))
	if d.line = d.line[:0]; line != "" && !d.crashed {
		d.lines = append(d.lines[max(0, len(d.lines)-keptLines+1):], line)
		d.crashed = goCrash.MatchString(line)
	}
}

func (d *digest) String() string {
	d.endLine()
	return strings.Join(d.lines, " | ")
}
