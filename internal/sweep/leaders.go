package sweep

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"everyfloat.example/everyfloat/internal/block"
	"everyfloat.example/everyfloat/internal/judge"
	"everyfloat.example/everyfloat/ranges"
)

// A scale cuts the calls into cells, by how many low bits of each argument and of the result it ignores.
type scale struct{ args, result uint }

// Leaders are kept apart at each of these scales. The wide ones keep other peaks in view, and the narrow ones climb the
// highest. Those of the result are for a function such as atan2, which has the same peak again in every binade of its arguments.
var scales = []scale{{0, 32}, {8, 32}, {12, 32}, {16, 32}, {19, 32}, {22, 32}, {25, 32}, {64, 19}, {64, 23}}

func (s scale) cell(l judge.Lead) [4]uint64 {
	return [4]uint64{l.Args[0] >> s.args, l.Args[1] >> s.args, l.Args[2] >> s.args, uint64(l.Result >> s.result)}
}

const (
	leadersAtAScale = 32 // in each mode
	// mostWaiting is how many leads may gather before the poor ones are dropped.
	mostWaiting = 2048
)

// leaders is what a search knows: the leads that its round began with, and those found since.
type leaders struct{ before, since []judge.Lead }

func (l *leaders) add(found []judge.Lead) {
	if l.since = append(l.since, found...); len(l.since) > mostWaiting {
		l.since = best(l.since)
	}
}

func (l *leaders) endRound() { l.before, l.since = best(slices.Concat(l.before, l.since)), nil }

// best returns each mode's best leads at each scale, one for a cell. All the firsts come before the seconds, and so on, and
// one that leads at several scales is there several times.
func best(leads []judge.Lead) []judge.Lead {
	slices.SortFunc(leads, func(a, b judge.Lead) int {
		if a.Size != b.Size {
			return cmp.Compare(b.Size, a.Size)
		}
		return cmp.Or(slices.Compare(a.Args[:], b.Args[:]), cmp.Compare(a.Mode, b.Mode))
	})
	var byPlace [leadersAtAScale][]judge.Lead
	for _, s := range scales {
		var taken [4][][4]uint64
		for _, l := range leads {
			if cell, place := s.cell(l), len(taken[l.Mode]); place < leadersAtAScale && !slices.Contains(taken[l.Mode], cell) {
				taken[l.Mode], byPlace[place] = append(taken[l.Mode], cell), append(byPlace[place], l)
			}
		}
	}
	return slices.Concat(byPlace[:]...)
}

// A stored lead is its arguments, its size, its result, and a byte that has its mode and whether it was found in this round.
const leadBytes, foundSince = 4*8 + 4 + 1, 4

// encode returns the leaders as an unfinished result keeps them.
func (l *leaders) encode() []byte {
	data := make([]byte, 0, (len(l.before)+len(l.since))*leadBytes)
	for n, list := range [][]judge.Lead{l.before, l.since} {
		for _, lead := range list {
			for _, word := range [...]uint64{lead.Args[0], lead.Args[1], lead.Args[2], math.Float64bits(lead.Size)} {
				data = binary.LittleEndian.AppendUint64(data, word)
			}
			data = append(binary.LittleEndian.AppendUint32(data, lead.Result), byte(lead.Mode)|byte(n*foundSince))
		}
	}
	return data
}

func decodeLeaders(data []byte) (l leaders, err error) {
	for record := range slices.Chunk(data, leadBytes) {
		if len(record) < leadBytes || record[leadBytes-1] >= 2*foundSince {
			return l, errors.New("the state of its search is damaged")
		}
		word := func(n int) uint64 { return binary.LittleEndian.Uint64(record[8*n:]) }
		mark := record[leadBytes-1]
		lead := judge.Lead{
			Args: block.Args{word(0), word(1), word(2)}, Size: math.Float64frombits(word(3)),
			Result: binary.LittleEndian.Uint32(record[8*4:]), Mode: ranges.Mode(mark % foundSince),
		}
		if mark < foundSince {
			l.before = append(l.before, lead)
		} else {
			l.since = append(l.since, lead)
		}
	}
	return l, nil
}
