package library

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/ebitengine/purego"

	"everyfloat.example/everyfloat/internal/session/features"
)

// askingGlibc are the symbols through which a library learns the CPU's features from glibc, and so obeys its tunables.
var askingGlibc = []string{"_rtld_global_ro", "_dl_x86_get_cpu_features", "__x86_get_cpuid_feature_leaf"}

// SwitchOff checks that glibc has a feature off, and that the library takes glibc's word for it.
func (s *loaded) SwitchOff(f features.Feature) error {
	path := s.info.Side.Origin.Library
	file, err := elf.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	imported, err := file.ImportedSymbols()
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(imported, func(s elf.ImportedSymbol) bool { return slices.Contains(askingGlibc, s.Name) }) {
		return fmt.Errorf("%s does not ask glibc for the CPU's features, so glibc's tunables have no effect on its code", path)
	}
	if level := fmt.Sprint("v", neededLevel(file)); f.Level != "" && level >= f.Level {
		return fmt.Errorf("%s was built for x86-64-%s, so all of its code may use it", path, level)
	}
	address, err := purego.Dlsym(purego.RTLD_DEFAULT, "__x86_get_cpuid_feature_leaf")
	if err != nil {
		return errors.New("only glibc 2.33 and later can confirm that a feature is off")
	}
	var leaf func(uint32) *struct{ present, active [4]uint32 }
	purego.RegisterFunc(&leaf, address)
	if leaf(uint32(f.Leaf)).active[f.Register]>>f.Bit&1 != 0 {
		return fmt.Errorf("glibc still has it on; the worker's command must set GLIBC_TUNABLES=glibc.cpu.hwcaps=-%s", f.Glibc)
	}
	return nil
}

// neededLevel returns the level of x86-64 that a file says it needs, from 1 to 4, or 0 if it does not say.
func neededLevel(file *elf.File) int {
	const header, isaNeeded = 16, 0xc0008002
	section := file.Section(".note.gnu.property")
	if section == nil {
		return 0
	}
	note, _ := section.Data() // one that cannot be read says nothing
	// A property is a type, a length, and data that is padded to 8 bytes.
	for at := header; at+12 <= len(note); at += 8 + (int(binary.LittleEndian.Uint32(note[at+4:]))+7)&^7 {
		if binary.LittleEndian.Uint32(note[at:]) == isaNeeded {
			return bits.Len32(binary.LittleEndian.Uint32(note[at+8:]))
		}
	}
	return 0
}
