package opencl

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"
)

// A queue runs commands on one device. Its objects last as long as the process, which serves one session.
type queue struct {
	driver
	device            Device
	context, commands uintptr
	last              uintptr // the event of the last command
}

func newQueue(wanted string) (q *queue, err error) {
	q = new(queue)
	if q.driver, err = loadDriver(); err != nil {
		return nil, err
	}
	all, err := q.devices()
	if err != nil {
		return nil, err
	}
	if q.device, err = choose(all, wanted); err != nil {
		return nil, err
	}
	if q.context, err = q.create("clCreateContext", 0, 1, uintptr(unsafe.Pointer(&q.device.id)), 0, 0); err != nil {
		return nil, err
	}
	q.commands, err = q.create("clCreateCommandQueue", q.context, q.device.id, 0)
	return q, err
}

// build compiles a program. Its error has the driver's log.
func (q *queue) build(code, options string) (uintptr, error) {
	text, length := cString(code), uintptr(len(code))
	program, err := q.create("clCreateProgramWithSource", q.context, 1, uintptr(unsafe.Pointer(&text)), uintptr(unsafe.Pointer(&length)))
	if err != nil {
		return 0, err
	}
	if err = q.call("clBuildProgram", program, 1, uintptr(unsafe.Pointer(&q.device.id)), uintptr(unsafe.Pointer(cString(options))), 0, 0); err != nil {
		log, logErr := q.text("clGetProgramBuildInfo", program, q.device.id, clProgramBuildLog)
		return 0, errors.Join(fmt.Errorf("%w:\n%s", err, log), logErr)
	}
	return program, nil
}

// kernel returns a program's kernel, with buffers as its first arguments.
func (q *queue) kernel(program uintptr, name string, buffers ...uintptr) (uintptr, error) {
	kernel, err := q.create("clCreateKernel", program, uintptr(unsafe.Pointer(cString(name))))
	for i := 0; i < len(buffers) && err == nil; i++ {
		err = setArg(q, kernel, i, buffers[i])
	}
	return kernel, err
}

func setArg[T uint32 | uintptr](q *queue, kernel uintptr, index int, value T) error {
	return q.call("clSetKernelArg", kernel, uintptr(index), unsafe.Sizeof(value), uintptr(unsafe.Pointer(&value)))
}

// largestGroup returns the most work-items that a group of the kernel may have.
func (q *queue) largestGroup(kernel uintptr) (int, error) {
	var size [8]byte
	err := q.call("clGetKernelWorkGroupInfo", kernel, q.device.id, clKernelWorkGroupSize, 8, uintptr(unsafe.Pointer(&size)), 0)
	return int(binary.LittleEndian.Uint64(size[:])), err
}

// enqueue makes each command wait for the one before, since only then must a read report that a kernel failed.
//
//go:uintptrescapes
func (q *queue) enqueue(function string, args ...uintptr) error {
	before, args := q.last, append([]uintptr{q.commands}, args...)
	if before == 0 {
		return check(function, status(q.invoke(function, args, 0, 0, uintptr(unsafe.Pointer(&q.last)))))
	}
	s := status(q.invoke(function, args, 1, uintptr(unsafe.Pointer(&before)), uintptr(unsafe.Pointer(&q.last))))
	return errors.Join(check(function, s), q.call("clReleaseEvent", before))
}

// write starts to copy data, which the caller keeps alive until the next read.
func (q *queue) write(buffer uintptr, data []byte) error {
	return q.enqueue("clEnqueueWriteBuffer", buffer, 0, 0, uintptr(len(data)), uintptr(unsafe.Pointer(&data[0])))
}

// fill sets count words to one whose four bytes are alike. PoCL repeats a byte faster than a word.
func (q *queue) fill(buffer uintptr, word uint32, count int) error {
	return q.enqueue("clEnqueueFillBuffer", buffer, uintptr(unsafe.Pointer(&word)), 1, 0, uintptr(4*count))
}

func (q *queue) launch(kernel uintptr, group int, items [3]int) error {
	local := [3]int{group, 1, 1}
	return q.enqueue("clEnqueueNDRangeKernel", kernel, 3, 0, uintptr(unsafe.Pointer(&items)), uintptr(unsafe.Pointer(&local)))
}

// read waits for all commands, and copies the words of a buffer from the at'th on.
func (q *queue) read(buffer uintptr, at int, words []uint32) error {
	return q.enqueue("clEnqueueReadBuffer", buffer, 1, uintptr(4*at), uintptr(4*len(words)), uintptr(unsafe.Pointer(&words[0])))
}
