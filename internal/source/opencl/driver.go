package opencl

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unsafe"
)

// A driver is the system's OpenCL library, which passes each call to the vendor's.
type driver map[string]uintptr

const functions = `clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clCreateContext clCreateCommandQueue
	clCreateBuffer clCreateProgramWithSource clBuildProgram clGetProgramBuildInfo clCreateKernel clGetKernelWorkGroupInfo
	clSetKernelArg clEnqueueWriteBuffer clEnqueueFillBuffer clEnqueueNDRangeKernel clEnqueueReadBuffer clReleaseEvent`

// The constants of OpenCL's C API.
const (
	clPlatformName        = 0x0902
	clDeviceName          = 0x102b
	clDriverVersion       = 0x102d
	clDeviceVersion       = 0x102f
	clDeviceExtensions    = 0x1030
	clProgramBuildLog     = 0x1183
	clKernelWorkGroupSize = 0x11b0
	clDeviceTypeAll       = 0xffffffff
	clMemReadWrite        = 1 << 0
	clMemReadOnly         = 1 << 2
)

// A status is what a call returns, if that is not success.
type status int32

const (
	deviceNotFound   status = -1
	platformNotFound status = -1001
)

var statusNames = map[status]string{
	-2: "DEVICE_NOT_AVAILABLE", -3: "COMPILER_NOT_AVAILABLE", -4: "MEM_OBJECT_ALLOCATION_FAILURE", -5: "OUT_OF_RESOURCES",
	-6: "OUT_OF_HOST_MEMORY", -11: "BUILD_PROGRAM_FAILURE", -14: "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
	-36: "INVALID_COMMAND_QUEUE", -43: "INVALID_BUILD_OPTIONS", -54: "INVALID_WORK_GROUP_SIZE",
}

func (s status) Error() string {
	if name := statusNames[s]; name != "" {
		return "CL_" + name
	}
	return fmt.Sprint("OpenCL's error ", int32(s))
}

func loadDriver() (driver, error) {
	find, err := loadLibrary()
	if err != nil {
		return nil, fmt.Errorf("cannot load OpenCL: %w", err)
	}
	d := driver{}
	for name := range strings.FieldsSeq(functions) {
		if d[name], err = find(name); err != nil {
			return nil, fmt.Errorf("cannot load %s of OpenCL 1.2: %w", name, err)
		}
	}
	return d, nil
}

func check(function string, s status) error {
	if s != 0 {
		return fmt.Errorf("%s gave %w", function, s)
	}
	return nil
}

// invoke calls a function with args and then last. A pointer must be converted in the call of a function with this
// directive, which keeps its memory in place.
//
//go:uintptrescapes
func (d driver) invoke(function string, args []uintptr, last ...uintptr) uintptr {
	return callC(d[function], slices.Concat(args, last))
}

// call calls a function that returns a status.
//
//go:uintptrescapes
func (d driver) call(function string, args ...uintptr) error {
	return check(function, status(d.invoke(function, args)))
}

// create calls a function that returns an object, and takes a place for its status last.
//
//go:uintptrescapes
func (d driver) create(function string, args ...uintptr) (uintptr, error) {
	var s status
	object := d.invoke(function, args, uintptr(unsafe.Pointer(&s)))
	return object, check(function, s)
}

// list calls a function whose last arguments are a capacity, a buffer and a place for the count: once to count, and
// once to fill.
func list[T byte | uintptr](d driver, function string, args ...uintptr) ([]T, error) {
	var count uint64 // a narrower count fills its low end
	if s := status(d.invoke(function, args, 0, 0, uintptr(unsafe.Pointer(&count)))); s != 0 || count == 0 {
		return nil, check(function, s)
	}
	items := make([]T, count)
	return items, check(function, status(d.invoke(function, args, uintptr(count), uintptr(unsafe.Pointer(&items[0])), 0)))
}

// text asks for a string.
func (d driver) text(function string, args ...uintptr) (string, error) {
	text, err := list[byte](d, function, args...)
	text, _, _ = bytes.Cut(text, []byte{0})
	return strings.TrimSpace(string(text)), err
}

func cString(text string) *byte { return &append([]byte(text), 0)[0] }
