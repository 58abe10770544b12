package source

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"everyfloat.example/everyfloat/internal/session/features"
)

// startingGODEBUG is what the runtime read, whatever the program has set since.
var startingGODEBUG = os.Getenv("GODEBUG")

// SwitchOff checks that Go's runtime was told to ignore a feature, and was free to.
func (s *funcSession) SwitchOff(f features.Feature) error {
	if f.Go == "" {
		return errors.New("there is no switch for it in Go")
	}
	if level := s.info.Side.Origin.Build["GOAMD64"]; level >= f.Level {
		return fmt.Errorf("the program was built with GOAMD64=%s, which always uses it", level)
	}
	last := ""
	for setting := range strings.SplitSeq(startingGODEBUG, ",") {
		if name, _, _ := strings.Cut(setting, "="); name == "cpu."+f.Go || name == "cpu.all" {
			last = setting
		}
	}
	if last != f.GoSetting() && last != "cpu.all=off" {
		return fmt.Errorf("the worker was started without GODEBUG=%s; set that in its command", f.GoSetting())
	}
	return nil
}
