module everyfloat.example/everyfloat/examples/go-libraries

go 1.26.0

require (
	everyfloat.example/everyfloat v0.0.0
	github.com/chewxy/math32 v1.11.1
	github.com/viterin/vek v0.4.3
	github.com/x448/float16 v0.8.4
)

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/kballard/go-shellquote v0.0.0-20180428030007-95032a82bc51 // indirect
	github.com/klauspost/compress v1.20.5 // indirect
	github.com/klauspost/cpuid/v2 v2.4.2 // indirect
	github.com/natefinch/atomic v1.0.1 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	github.com/stretchr/testify v1.12.1 // indirect
	github.com/viterin/partial v1.1.0 // indirect
	github.com/zeebo/xxh3 v1.1.0 // indirect
	golang.org/x/exp v0.0.0-20230817173708-d852ddb80c63 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)

replace everyfloat.example/everyfloat => ../..
