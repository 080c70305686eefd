package main

import (
	"fmt"
	"go/token"
	"go/types"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// amd64 emits AVX2 through avo, which allocates the general registers.
type amd64 struct {
	*build.Context
	registers []reg.GPVirtual
	constants map[uint32]operand.Mem
	packOrder operand.Mem
	labels    int
}

func newAMD64() *amd64 {
	m := &amd64{Context: build.NewContext(), constants: map[uint32]operand.Mem{}}
	m.packOrder = m.StaticGlobal("packOrder")
	m.DataAttributes(attr.RODATA | attr.NOPTR)
	for _, lane := range []operand.U32{0, 4, 1, 5, 2, 6, 3, 7} {
		m.AppendDatum(lane)
	}
	return m
}

func (m *amd64) print() (text, stubs []byte, err error) {
	file, err := m.Result()
	if err != nil {
		return nil, nil, err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return nil, nil, err
	}
	config := printer.Config{Name: "gen", Pkg: "kernel"}
	if text, err = printer.NewGoAsm(config).Print(file); err != nil {
		return nil, nil, err
	}
	stubs, err = printer.NewStubs(config).Print(file)
	return text, stubs, err
}

// parseSignature parses a function type that may mention kernel's grid.
func parseSignature(text string) *gotypes.Signature {
	pkg := types.NewPackage("kernel", "kernel")
	grid := types.NewTypeName(token.NoPos, pkg, "grid", nil)
	types.NewNamed(grid, types.NewStruct(nil, nil), nil)
	pkg.Scope().Insert(grid)
	signature, err := gotypes.ParseSignatureInPackage(pkg, text)
	if err != nil {
		panic(err)
	}
	return signature
}

func address(c gotypes.Component) operand.Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

func zmm(v vec) reg.Physical { return reg.Vector.Lookup(reg.Index(v), reg.S512) }
func ymm(v vec) reg.Physical { return reg.Vector.Lookup(reg.Index(v), reg.S256) }
func xmm(v vec) reg.Physical { return reg.Vector.Lookup(reg.Index(v), reg.S128) }

func (m *amd64) at(r gpr, offset int) operand.Mem {
	return operand.Mem{Base: m.registers[r], Disp: offset}
}

func (m *amd64) lanes() int { return 8 }

func (m *amd64) begin(name, signature string) {
	m.Function(name)
	m.Attributes(attr.NOSPLIT)
	m.Pragma("noescape")
	m.Signature(parseSignature(signature))
}

func (m *amd64) end() {
	m.VZEROUPPER()
	m.RET()
}

func (m *amd64) register() gpr {
	m.registers = append(m.registers, m.GP64())
	return gpr(len(m.registers) - 1)
}

func (m *amd64) base(to gpr, slice string)    { m.Load(m.Param(slice).Base(), m.registers[to]) }
func (m *amd64) length(to gpr, slice string)  { m.Load(m.Param(slice).Len(), m.registers[to]) }
func (m *amd64) integer(to gpr, name string)  { m.Load(m.Param(name), m.registers[to]) }
func (m *amd64) scalar(to vec, name string)   { m.VBROADCASTSS(address(m.Param(name)), ymm(to)) }
func (m *amd64) result(from vec, name string) { m.VMOVSS(xmm(from), address(m.Return(name))) }

func (m *amd64) copy(to, from gpr)         { m.MOVQ(m.registers[from], m.registers[to]) }
func (m *amd64) advance(r gpr, by int)     { m.ADDQ(operand.U32(by), m.registers[r]) }
func (m *amd64) shiftLeft(r gpr, bits int) { m.SHLQ(operand.U8(bits), m.registers[r]) }
func (m *amd64) sum(to, a, b gpr)          { m.LEAQ(m.at(a, 0).Idx(m.registers[b], 1), m.registers[to]) }

func (m *amd64) repeat(count gpr, step int, body func()) {
	m.labels++
	label := fmt.Sprintf("loop%d", m.labels)
	m.Label(label)
	body()
	m.SUBQ(operand.U8(step), m.registers[count])
	m.JG(operand.LabelRef(label))
}

func (m *amd64) splat(to vec, bits uint32) {
	if _, found := m.constants[bits]; !found {
		m.constants[bits] = m.ConstData(fmt.Sprintf("bits%08x", bits), operand.U32(bits))
	}
	m.VBROADCASTSS(m.constants[bits], ymm(to))
}

func (m *amd64) zero(v vec)                             { m.VPXOR(ymm(v), ymm(v), ymm(v)) }
func (m *amd64) constant(to vec, value float32)         { m.splat(to, math.Float32bits(value)) }
func (m *amd64) load(to vec, from gpr, offset int)      { m.VMOVUPS(m.at(from, offset), ymm(to)) }
func (m *amd64) broadcast(to vec, from gpr, offset int) { m.VBROADCASTSS(m.at(from, offset), ymm(to)) }
func (m *amd64) store(from vec, to gpr, offset int)     { m.VMOVUPS(ymm(from), m.at(to, offset)) }
func (m *amd64) move(to, from vec)                      { m.VMOVAPS(ymm(from), ymm(to)) }
func (m *amd64) multiplyAdd(total, a, b vec)            { m.VFMADD231PS(ymm(a), ymm(b), ymm(total)) }
func (m *amd64) squareRoot(v vec)                       { m.VSQRTPS(ymm(v), ymm(v)) }
func (m *amd64) toFloat(v vec)                          { m.VCVTDQ2PS(ymm(v), ymm(v)) }
func (m *amd64) toExponent(v vec)                       { m.VPSLLD(operand.U8(23), ymm(v), ymm(v)) }

func (m *amd64) apply(op operation, to, a, b vec) {
	[...]func(...operand.Op){
		add: m.VADDPS, subtract: m.VSUBPS, multiply: m.VMULPS, divide: m.VDIVPS, minimum: m.VMINPS, maximum: m.VMAXPS,
	}[op](ymm(b), ymm(a), ymm(to))
}

func (m *amd64) fold(op operation, v, spare vec) {
	m.foldWith(v, spare, func() { m.apply(op, v, v, spare) })
}

// foldWith calls combine with v's halves, pairs and neighbours swapped in spare.
func (m *amd64) foldWith(v, spare vec, combine func()) {
	m.VPERM2F128(operand.U8(1), ymm(v), ymm(v), ymm(spare))
	combine()
	for _, order := range []operand.U8{0x4e, 0xb1} {
		m.VPSHUFD(order, ymm(v), ymm(spare))
		combine()
	}
}

func (m *amd64) storeBytes(first vec, to gpr) {
	a, b, c, d := ymm(first), ymm(first+1), ymm(first+2), ymm(first+3)
	for _, v := range []reg.Physical{a, b, c, d} {
		m.VCVTPS2DQ(v, v)
	}
	m.VPACKSSDW(b, a, a)
	m.VPACKSSDW(d, c, c)
	m.VPACKUSWB(c, a, a)
	m.VMOVDQU(m.packOrder, b)
	m.VPERMD(a, b, a)
	m.store(first, to, 0)
}
