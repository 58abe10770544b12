package library

import (
	"debug/elf"
	"errors"
	"fmt"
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
