package sources

import "everyfloat.example/everyfloat/internal/explain/lastop"

func init() {
	Register(Kind{"last:OP", "a model that is exact up to its last operation: add, muladd, fma or wide", lastop.Source})
}
