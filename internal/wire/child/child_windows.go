package child

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// family is a child and all that it starts: a job object, which Windows ends when its one handle is closed, however
// this process dies.
type family struct{ kill func() }

func startFamily(command *exec.Cmd) (*family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	f := &family{sync.OnceFunc(func() {
		_ = windows.TerminateJobObject(job, 1) // it may be empty already
		_ = windows.CloseHandle(job)
	})}
	// It starts suspended, so that it can start nothing outside the job. Its own group keeps Ctrl-C for the parent.
	command.SysProcAttr = cmp.Or(command.SysProcAttr, new(syscall.SysProcAttr))
	command.SysProcAttr.CreationFlags = windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP
	if err = command.Start(); err == nil {
		if err = adopt(job, command.Process); err != nil {
			err = errors.Join(err, command.Process.Kill(), command.Wait())
		}
	}
	if err != nil {
		f.kill()
		return nil, err
	}
	return f, nil
}

func adopt(job windows.Handle, p *os.Process) (err error) {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	// The second limit keeps a crash from waiting on a dialog.
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return fmt.Errorf("cannot set up its job object: %w", err)
	}
	gone := p.WithHandle(func(handle uintptr) {
		if err = windows.AssignProcessToJobObject(job, windows.Handle(handle)); err != nil {
			return
		}
		if status, _, _ := resumeProcess.Call(handle); status != 0 {
			err = windows.NTStatus(status)
		}
	})
	return errors.Join(gone, err)
}

func widen(*os.File) {}

func relaxTimers() (restore func()) { return func() {} }

// Split cuts a command line into words as Windows programs do, so a backslash in a path is itself.
func Split(line string) ([]string, error) { return windows.DecomposeCommandLine(line) }

// Join is the reverse of [Split].
func Join(argv []string) string { return windows.ComposeCommandLine(argv) }

// replaced keeps the former standard files from being collected, which would close handles that C may have reused.
var replaced []*os.File

// PrivateStreams returns this process's standard input and output, and takes them from all other code. What a library
// prints then goes to standard error, and cannot be mistaken for a message.
func PrivateStreams() (in, out *os.File, err error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	var private [2]*os.File
	for i, stream := range []struct {
		number      uint32
		file        **os.File
		replacement *os.File
	}{{windows.STD_INPUT_HANDLE, &os.Stdin, null}, {windows.STD_OUTPUT_HANDLE, &os.Stdout, os.Stderr}} {
		self, copied := windows.CurrentProcess(), windows.Handle(0)
		if err := windows.DuplicateHandle(self, windows.Handle((*stream.file).Fd()), self, &copied, 0, false, windows.DUPLICATE_SAME_ACCESS); err != nil {
			return nil, nil, err
		}
		if err := windows.SetStdHandle(stream.number, windows.Handle(stream.replacement.Fd())); err != nil {
			return nil, nil, err
		}
		private[i], replaced = os.NewFile(uintptr(copied), "parent"), append(replaced, *stream.file)
		*stream.file = stream.replacement
	}
	// A C runtime that is loaded already has taken the old handle for its descriptor 1.
	for _, name := range []string{"ucrtbase.dll", "msvcrt.dll"} {
		var runtime windows.Handle
		if windows.GetModuleHandleEx(0, windows.StringToUTF16Ptr(name), &runtime) != nil {
			continue
		}
		if dup2, err := windows.GetProcAddress(runtime, "_dup2"); err == nil {
			_, _, _ = syscall.SyscallN(dup2, 2, 1) // if it fails, stray text is still caught by the reader
		}
	}
	return private[0], private[1], nil
}

// Polled returns the pipe as it is, since Go cannot poll an anonymous pipe here.
func Polled(pipe *os.File) (*os.File, error) { return pipe, nil }

// Members returns the ids of the process and of all that it has started. Only Linux lists them.
func (*Process) Members() []string { return nil }
