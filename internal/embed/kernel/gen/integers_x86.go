package main

import (
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

const (
	wordOnes = 0x00010001
	// prefetchDistance is one panel of a matrix as deep as the hidden size.
	prefetchDistance = (dotWidth + 12) * panelColumns
)

func (m *amd64) integerKernels() {
	const spare = 8
	product(m, "productAVX2", m.tileAVX2(), spare)
	product(m, "productAVXVNNI", m.tileVNNI(m.dotVEX), spare)
	product(m, "productAVX512VNNI", m.tileAVX512(), spare)
	product(m, "productEmulatedVNNI", m.tileVNNI(m.dotEmulated), spare)
	m.dotsAVX2()
}

// prefetch asks for the weights that a step will need a little later.
func (m *amd64) prefetch(weights gpr, offset int) {
	m.PREFETCHT1(m.at(weights, offset+prefetchDistance))
}

func (m *amd64) tileAVX2() tile {
	const ones vec = 11
	return tile{
		inputs: 16,
		setUp:  func() { m.splat(ones, wordOnes) },
		step:   func(rows [tileRows]gpr, weights gpr) { m.stepAVX2(rows, weights, ones) },
	}
}

// stepAVX2 adds two VPMADDUBSW results in 16 bits before it widens them, which
// saves a quarter of the multiplications. Pack keeps that from overflowing.
func (m *amd64) stepAVX2(rows [tileRows]gpr, weights gpr, ones vec) {
	const panel, a, b, c, d vec = 8, 12, 13, 14, 15
	for pair := range 2 {
		for i := range 3 { // no register is left for the fourth
			m.load(panel+vec(i), weights, 2*stepBytes*pair+32*i)
		}
		for r, row := range rows {
			m.broadcast(a, row, 8*pair)
			m.broadcast(b, row, 8*pair+4)
			m.VPMADDUBSW(ymm(panel), ymm(a), ymm(c))
			m.VPMADDUBSW(ymm(panel+2), ymm(b), ymm(d))
			m.VPMADDUBSW(ymm(panel+1), ymm(a), ymm(a))
			m.VPMADDUBSW(m.at(weights, 2*stepBytes*pair+96), ymm(b), ymm(b))
			m.VPADDW(ymm(c), ymm(d), ymm(c))
			m.VPADDW(ymm(a), ymm(b), ymm(a))
			for half, v := range []vec{c, a} {
				sum := ymm(vec(2*r + half))
				m.VPMADDWD(ymm(ones), ymm(v), ymm(v))
				m.VPADDD(ymm(v), sum, sum)
			}
		}
		m.prefetch(weights, 2*stepBytes*pair)
		m.prefetch(weights, 2*stepBytes*pair+stepBytes)
	}
}

// tileVNNI is shared by the 256-bit VPDPBUSD and by its emulation, which
// lets a CPU without VNNI test everything but that instruction.
func (m *amd64) tileVNNI(dot func(sum, levels, weights vec)) tile {
	const panel, levels vec = 8, 10
	return tile{inputs: 16, setUp: func() {}, step: func(rows [tileRows]gpr, weights gpr) {
		for step := range 4 {
			m.load(panel, weights, stepBytes*step)
			m.load(panel+1, weights, stepBytes*step+32)
			m.prefetch(weights, stepBytes*step)
			for r, row := range rows {
				m.broadcast(levels, row, 4*step)
				dot(vec(2*r), levels, panel)
				dot(vec(2*r+1), levels, panel+1)
			}
		}
	}}
}

// tileAVX512 holds a whole row of the panel in one register. Steps take turns
// at two sums for each row, so that none waits for the one before.
func (m *amd64) tileAVX512() tile {
	const panel, levels vec = 8, 10
	return tile{inputs: 16, setUp: func() {}, step: func(rows [tileRows]gpr, weights gpr) {
		for step := range 4 {
			m.VMOVDQU32(m.at(weights, stepBytes*step), zmm(panel))
			m.prefetch(weights, stepBytes*step)
			for r, row := range rows {
				m.VPBROADCASTD(m.at(row, 4*step), zmm(levels))
				m.VPDPBUSD(zmm(panel), zmm(levels), zmm(vec(2*r+step%2)))
			}
		}
	}, gather: func() {
		for r := range vec(tileRows) {
			m.VPADDD(zmm(2*r+1), zmm(2*r), zmm(2*r))
			m.VEXTRACTI64X4(operand.U8(1), zmm(2*r), ymm(2*r+1))
		}
	}}
}

// dotVEX spells out VEX.256.66.0F38.W0 50 /r, which Go's assembler lacks.
func (m *amd64) dotVEX(sum, levels, weights vec) {
	code := []vec{0xc4, ^sum&8<<4 | 0x40 | ^weights&8<<2 | 2, ^levels&15<<3 | 5, 0x50, 0xc0 | sum&7<<3 | weights&7}
	m.Commentf("VPDPBUSD Y%d, Y%d, Y%d", weights, levels, sum)
	for _, b := range code {
		m.Instruction(&ir.Instruction{Opcode: "BYTE", Operands: []operand.Op{operand.U8(b)}})
	}
}

// dotEmulated widens the even bytes and then the odd ones, so it is exact.
func (m *amd64) dotEmulated(sum, levels, weights vec) {
	a, w := ymm(14), ymm(15)
	for _, shift := range []operand.U8{8, 0} {
		m.VPSLLW(shift, ymm(levels), a)
		m.VPSLLW(shift, ymm(weights), w)
		m.VPSRLW(operand.U8(8), a, a)
		m.VPSRAW(operand.U8(8), w, w)
		m.VPMADDWD(a, w, a)
		m.VPADDD(a, ymm(sum), ymm(sum))
	}
}

// dotsAVX2 moves the query's signs onto the row, as VPMADDUBSW wants one
// operand unsigned. Two products within ±127² cannot saturate.
func (m *amd64) dotsAVX2() {
	const vectors = dotWidth / 32
	const sum, x, ones vec = vectors, vectors + 1, vectors + 2
	dots(m, "dotsAVX2", func(query gpr) {
		m.splat(ones, wordOnes)
		for i := range vectors {
			m.VPABSB(m.at(query, 32*i), ymm(vec(i)))
		}
	}, func(query, row, out gpr) {
		addX := func() { m.VPADDD(ymm(x), ymm(sum), ymm(sum)) }
		m.zero(sum)
		for i := range vectors {
			if i%2 == 0 {
				m.PREFETCHT0(m.at(row, 32*i+2048))
			}
			m.load(x, row, 32*i)
			m.VPSIGNB(m.at(query, 32*i), ymm(x), ymm(x))
			m.VPMADDUBSW(ymm(x), ymm(vec(i)), ymm(x))
			m.VPMADDWD(ymm(ones), ymm(x), ymm(x))
			addX()
		}
		m.foldWith(sum, x, addX)
		m.VMOVD(xmm(sum), m.at(out, 0))
	})
}
