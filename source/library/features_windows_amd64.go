package library

import (
	"errors"
	"fmt"
	"syscall"

	"golang.org/x/sys/windows"

	"everyfloat.example/everyfloat/internal/session/features"
)

// SwitchOff turns off the C runtime's use of FMA3, for the whole process.
func (s *loaded) SwitchOff(f features.Feature) error {
	origin := &s.info.Side.Origin
	if f.Name != "fma" {
		return errors.New("the only switch in Windows' C runtime is fma")
	}
	set, err := windows.GetProcAddress(s.handle, "_set_FMA3_enable")
	if err != nil {
		return fmt.Errorf("%s has no _set_FMA3_enable", origin.Library)
	}
	if s.fma3() != "on" {
		return fmt.Errorf("%s does not say that it uses FMA3, so nothing would change", origin.Library)
	}
	_, _, _ = syscall.SyscallN(set, 0) // asking again is the check
	if origin.Details[fma3Detail] = s.fma3(); s.fma3() != "off" {
		return fmt.Errorf("%s still uses FMA3 after _set_FMA3_enable(0)", origin.Library)
	}
	return nil
}
