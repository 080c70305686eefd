package kernel

import "golang.org/x/sys/cpu"

// available lists what this CPU can run, fastest first.
func available() []routines {
	var list []routines
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		if cpu.X86.HasAVX512VNNI && cpu.X86.HasAVX512VL {
			list = append(list, avx2With("avx512-vnni", productAVX512VNNI))
		}
		if cpu.X86.HasAVXVNNI {
			list = append(list, avx2With("avx-vnni", productAVXVNNI))
		}
		list = append(list, avx2With("avx2", productAVX2))
	}
	return append(list, portable())
}

func avx2With(name string, product productFunc) routines {
	return routines{
		name: name, product: product, dots: dotsAVX2, bounds: boundsAVX2, quantize: quantizeAVX2,
		addNorm: addNormAVX2, gelu: geluAVX2, softmax: softmaxAVX2, mix: mixAVX2,
	}
}
