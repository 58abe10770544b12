//go:build ignore

// A bare OpenCL loop on the first device: it launches a kernel on runs of inputs, and reads the outputs back.
//
//	opencl CODE OPTIONS WIDTH OUTPUT LO:HI...
//
// CODE defines k(__global uint *out, uint first, float y, float z), whose work-items do WIDTH inputs each. y is 2.5 and z is
// -0.3. The outputs are written to the file OUTPUT, unless that is empty. Link it with -l:libOpenCL.so.1; it needs no header.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int clGetPlatformIDs(unsigned, void **, unsigned *);
int clGetDeviceIDs(void *, uint64_t, unsigned, void **, unsigned *);
void *clCreateContext(void *, unsigned, void **, void *, void *, int *);
void *clCreateCommandQueue(void *, void *, uint64_t, int *);
void *clCreateBuffer(void *, uint64_t, size_t, void *, int *);
void *clCreateProgramWithSource(void *, unsigned, char **, size_t *, int *);
int clBuildProgram(void *, unsigned, void **, const char *, void *, void *);
void *clCreateKernel(void *, const char *, int *);
int clSetKernelArg(void *, unsigned, size_t, const void *);
int clEnqueueNDRangeKernel(void *, void *, unsigned, size_t *, size_t *, size_t *, unsigned, void *, void *);
int clEnqueueReadBuffer(void *, void *, unsigned, size_t, size_t, void *, unsigned, void *, void *);

enum { BATCH = 1 << 20, GROUP = 256, WIDEST = 16, ALL_DEVICES = -1, READ_WRITE = 1 };

#define CHECK(failure) \
	do { \
		if (failure) return fprintf(stderr, "line %d failed\n", __LINE__), 1; \
	} while (0)

int main(int argc, char **argv) {
	static uint32_t outputs[BATCH];
	const float y = 2.5f, z = -0.3f;
	void *platform, *device, *context, *queue, *buffer, *program, *kernel;
	CHECK(argc < 6);
	size_t width = strtoul(argv[3], NULL, 10), group = GROUP;
	FILE *file = *argv[4] ? fopen(argv[4], "wb") : NULL;
	CHECK(*argv[4] && !file);
	CHECK(clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, (uint32_t)ALL_DEVICES, 1, &device, NULL));
	CHECK(!(context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL)));
	CHECK(!(queue = clCreateCommandQueue(context, device, 0, NULL)));
	CHECK(!(buffer = clCreateBuffer(context, READ_WRITE, 4 * (BATCH + GROUP * WIDEST), NULL, NULL)));
	CHECK(!(program = clCreateProgramWithSource(context, 1, &argv[1], NULL, NULL)));
	CHECK(clBuildProgram(program, 1, &device, argv[2], NULL, NULL) || !(kernel = clCreateKernel(program, "k", NULL)));
	CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer) || clSetKernelArg(kernel, 2, 4, &y) || clSetKernelArg(kernel, 3, 4, &z));
	for (int i = 5; i < argc; i++) {
		unsigned long long lo, hi;
		CHECK(sscanf(argv[i], "%llx:%llx", &lo, &hi) != 2);
		for (; lo < hi; lo += BATCH) {
			uint32_t first = lo;
			size_t n = hi - lo < BATCH ? hi - lo : BATCH, items = (n + width * GROUP - 1) / (width * GROUP) * GROUP;
			CHECK(clSetKernelArg(kernel, 1, 4, &first) || clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
			CHECK(clEnqueueReadBuffer(queue, buffer, 1, 0, 4 * n, outputs, 0, NULL, NULL));
			CHECK(file && fwrite(outputs, 4, n, file) != n);
		}
	}
	CHECK(file && fclose(file));
	return 0;
}
