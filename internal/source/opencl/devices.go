package opencl

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Device is an OpenCL device of this machine.
type Device struct {
	Number   int    `json:"number"`
	Name     string `json:"name"`
	Platform string `json:"platform"`
	Driver   string `json:"driver_version"`
	Version  string `json:"opencl_version"`

	id         uintptr
	extensions string
}

// Devices loads the drivers in this process, and returns the devices of all. It is an error if there is none.
func Devices() ([]Device, error) {
	d, err := loadDriver()
	if err != nil {
		return nil, err
	}
	return d.devices()
}

func (d driver) devices() (all []Device, _ error) {
	platforms, err := list[uintptr](d, "clGetPlatformIDs")
	if err != nil && !errors.Is(err, platformNotFound) {
		return nil, err
	}
	for _, platform := range platforms {
		name, err := d.text("clGetPlatformInfo", platform, clPlatformName)
		if err != nil {
			return nil, err
		}
		ids, err := list[uintptr](d, "clGetDeviceIDs", platform, clDeviceTypeAll)
		if err != nil && !errors.Is(err, deviceNotFound) {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, id := range ids {
			device := Device{Number: len(all), Platform: name, id: id}
			for key, field := range map[uintptr]*string{
				clDeviceName: &device.Name, clDriverVersion: &device.Driver, clDeviceVersion: &device.Version, clDeviceExtensions: &device.extensions,
			} {
				if *field, err = d.text("clGetDeviceInfo", id, key); err != nil {
					return nil, fmt.Errorf("%s: %w", name, err)
				}
			}
			all = append(all, device)
		}
	}
	if len(all) == 0 {
		return nil, errors.New("OpenCL has no device here; install a driver, such as PoCL for the CPU")
	}
	return all, nil
}

// choose returns the device that a number means, or a part of its name or its platform's.
func choose(all []Device, wanted string) (Device, error) {
	number, notNumber := strconv.Atoi(cmp.Or(wanted, "0"))
	var found []Device
	var listed strings.Builder
	for _, d := range all {
		line := fmt.Sprintf("%s (%s)", d.Name, d.Platform)
		fmt.Fprintf(&listed, "\n  %d  %s", d.Number, line)
		if notNumber == nil && number == d.Number || notNumber != nil && strings.Contains(strings.ToLower(line), strings.ToLower(wanted)) {
			found = append(found, d)
		}
	}
	switch len(found) {
	case 0:
		return Device{}, fmt.Errorf("there is no device %q; the devices are:%s", wanted, &listed)
	case 1:
		return found[0], nil
	}
	return Device{}, fmt.Errorf("%q fits %d devices, so give a number; the devices are:%s", wanted, len(found), &listed)
}
