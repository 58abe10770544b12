package rawdump

import (
	"encoding/binary"
	"fmt"

	"everyfloat.example/everyfloat/internal/number"
	"everyfloat.example/everyfloat/suites"
)

const wordSize = 4

// Width returns how many bytes a dump has for each output of a suite.
func Width(suite *suites.Suite) int { return number.Of(suite.Spec().Result).Bits / 8 }

// Pack cuts little-endian words down to width bytes each, in place. It refuses a word that does not fit.
func Pack(words []byte, width int) ([]byte, error) {
	if width == wordSize {
		return words, nil
	}
	n := len(words) / wordSize
	for i := range n {
		word := binary.LittleEndian.Uint32(words[i*wordSize:])
		if word>>(8*width) != 0 {
			return nil, fmt.Errorf("the output %08x has more than %d bits, so a dump cannot hold it; a recording can", word, 8*width)
		}
		binary.LittleEndian.PutUint16(words[i*width:], uint16(word))
	}
	return words[:n*width], nil
}

// Unpack turns the outputs of width bytes at the start of words into as many words as fill it.
func Unpack(words []byte, width int) {
	if width == wordSize {
		return
	}
	for i := len(words)/wordSize - 1; i >= 0; i-- {
		word := binary.LittleEndian.Uint16(words[i*width:]) & uint16(1<<(8*width)-1)
		binary.LittleEndian.PutUint32(words[i*wordSize:], uint32(word))
	}
}
