package child

import (
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
)

// cannotBeStarted reports whether this program runs under a user-mode emulator that the kernel does not know of. Trying to
// start a copy would tell too, but under qemu a forked child whose exec fails can deadlock as it exits.
var cannotBeStarted = sync.OnceValue(func() bool {
	ours, known := map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[runtime.GOARCH]
	if runtime.GOOS != "linux" || !known {
		return false
	}
	shell, err := elf.Open("/bin/sh")
	if err != nil {
		return false
	}
	defer shell.Close()
	if shell.Machine == ours || shell.Class != elf.ELFCLASS64 { // a 32-bit system may have a 64-bit kernel
		return false
	}
	handlers, _ := filepath.Glob("/proc/sys/fs/binfmt_misc/*") // the pattern is sound
	for _, handler := range handlers {
		// Its magic number ends with an executable's type and machine.
		if text, _ := os.ReadFile(handler); strings.Contains(string(text), fmt.Sprintf("0200%02x00", uint8(ours))) {
			return false
		}
	}
	return true
})
