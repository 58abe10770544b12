// Package opencl is the source opencl:, which runs a built-in of an OpenCL device or a function of the user's. It loads
// the system's OpenCL library with no cgo, in a process of its own.
package opencl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/session/settings"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/internal/wire/child"
	"everyfloat.example/everyfloat/internal/wire/client"
	"everyfloat.example/everyfloat/source"
)

// target is a source's name, opencl:[DEVICE][#[FILE:][FUNCTION][/WIDTH]], in its parts.
type target struct {
	with                   settings.List
	rest                   string
	device, file, function string
	width                  int // 0 if none is given
}

var (
	identifier  = words.Pattern(`^([A-Za-z_]\w*)?$`)
	widthSuffix = words.Pattern(`/\d+$`)
	widths      = []int{1, 2, 3, 4, 8, 16}
)

// Parse reads what follows the prefix.
func Parse(with settings.List, rest string) (source.Source, error) {
	device, name, _ := strings.Cut(rest, "#")
	t := target{with: with, rest: rest, device: device}
	if suffix := widthSuffix().FindString(name); suffix != "" {
		name = strings.TrimSuffix(name, suffix)
		if t.width, _ = strconv.Atoi(suffix[1:]); !slices.Contains(widths, t.width) {
			return nil, fmt.Errorf("%s: OpenCL's widths are %s", t, words.List(widths))
		}
	}
	switch colon := strings.LastIndex(name, ":"); {
	case strings.HasSuffix(name, ".cl"):
		t.file = name
	case colon > 0:
		t.file, t.function = name[:colon], name[colon+1:]
	default:
		t.function = name
	}
	if !identifier().MatchString(session.FillIn(t.function, "sinf")) {
		return nil, fmt.Errorf("%s: %q is not a function's name; write #sin, #sin/4 or #mine.cl:f", t, t.function)
	}
	if strings.Contains(t.device, ".cl") {
		return nil, fmt.Errorf("%s: a file follows the #, as in opencl:#mine.cl:f", t)
	}
	return t, nil
}

func (t target) String() string { return string(t.with) + "opencl:" + t.rest }

func (t target) Traits() session.Traits { return session.Traits{Named: true, File: t.file} }

// servedVariable marks the worker that is to load the driver. Any other process may hold a library that is under test.
const servedVariable = "EVERYFLOAT_SERVE_OPENCL"

// longestBuild ends the allowance for a build, which cannot be told from a driver that hangs.
const longestBuild = 5 * time.Minute

func (t target) Open(ctx context.Context, request *session.Request) (session.Session, error) {
	call, err := t.callFor(request.Suite.Spec())
	if err != nil {
		return nil, err
	}
	if os.Getenv(servedVariable) == t.String() {
		return t.openHere(call, request)
	}
	argv, err := child.Self("worker", "--impl", t.String())
	if err != nil {
		return nil, err
	}
	built := sync.OnceFunc(request.Building())
	defer built()
	defer time.AfterFunc(longestBuild, built).Stop()
	s, err := client.OpenOwn(ctx, t.String(), argv, request, client.Own{Env: append(t.with.Env(), servedVariable+"="+t.String())})
	if err != nil {
		return nil, err
	}
	info := s.Info()
	if err := hashLoaded(&info.Side.Origin); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return session.WithInfo(s, info), nil
}
