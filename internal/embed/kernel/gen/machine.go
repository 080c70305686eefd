package main

// The packed layout, as in matrix.go and kernel.go.
const (
	tileRows     = 4
	panelColumns = 16
	mixWidth     = 32
	dotWidth     = 384
	// stepBytes holds four inputs' weights for every column of a panel.
	stepBytes = 4 * panelColumns
)

type (
	// vec numbers a vector register.
	vec int
	// gpr numbers a general register.
	gpr int
	// operation is a float32 instruction with two operands.
	operation int
)

const (
	add operation = iota
	subtract
	multiply
	divide
	minimum
	maximum
)

// machine is what AVX2 and NEON have in common, so that the float kernels and
// the frames of the integer ones are written once. Destinations come first,
// and offsets count bytes.
type machine interface {
	lanes() int
	begin(name, signature string)
	end()

	register() gpr
	base(to gpr, slice string)
	length(to gpr, slice string)
	integer(to gpr, name string)
	scalar(to vec, name string)
	result(from vec, name string)

	copy(to, from gpr)
	advance(r gpr, by int)
	sum(to, a, b gpr)
	shiftLeft(r gpr, bits int)
	// repeat runs body, then lowers count by step, until it is no longer positive.
	repeat(count gpr, step int, body func())

	zero(v vec)
	constant(to vec, value float32)
	load(to vec, from gpr, offset int)
	broadcast(to vec, from gpr, offset int)
	store(from vec, to gpr, offset int)
	move(to, from vec)
	apply(op operation, to, a, b vec)
	multiplyAdd(total, a, b vec)
	squareRoot(v vec)
	toFloat(v vec)
	// toExponent shifts the low bits of each lane into the exponent field.
	toExponent(v vec)
	// fold leaves op over all the lanes in each of them.
	fold(op operation, v, spare vec)
	// storeBytes rounds four registers of values from 0 to 255 and stores them.
	storeBytes(first vec, to gpr)
}

// sweep runs body once for every `vectors` registers' worth of the slice x.
// It is handed pointers into x and the other float slices.
func sweep(m machine, vectors int, body func(at []gpr), others ...string) {
	var at []gpr
	for _, name := range append([]string{"x"}, others...) {
		at = append(at, pointer(m, name))
	}
	count := m.register()
	m.length(count, "x")
	m.repeat(count, vectors*m.lanes(), func() {
		body(at)
		for _, r := range at {
			m.advance(r, 4*vectors*m.lanes())
		}
	})
}

func pointer(m machine, slice string) gpr {
	r := m.register()
	m.base(r, slice)
	return r
}

// byteStride loads the parameter that counts the floats between rows.
func byteStride(m machine) gpr {
	r := m.register()
	m.integer(r, "stride")
	m.shiftLeft(r, 2)
	return r
}

// tile is the part of a product that differs between instruction sets.
type tile struct {
	// sums is the first of the registers that hold the results, row by row.
	sums vec
	// inputs is how many levels of each row one step takes.
	inputs int
	// levelOffset is what the step subtracts from each level.
	levelOffset float32
	setUp       func()
	step        func(rows [tileRows]gpr, weights gpr)
	// gather, if set, brings the results into sums after the last step.
	gather func()
}

// product multiplies whole tiles of rows by one panel. It uses the four
// registers from spare once a tile's sums are complete.
func product(m machine, name string, t tile, spare vec) {
	m.begin(name, "func(levels []byte, grids []grid, panel []byte, depth int, out []float32, stride int)")
	rows := [tileRows]gpr{pointer(m, "levels"), m.register(), m.register(), m.register()}
	grids, out, stride := pointer(m, "grids"), pointer(m, "out"), byteStride(m)
	weights, depth, left := m.register(), m.register(), m.register()
	perRow := vec(panelColumns / m.lanes())
	m.length(left, "grids")
	m.repeat(left, tileRows, func() {
		m.base(weights, "panel")
		m.integer(depth, "depth")
		for r := 1; r < tileRows; r++ {
			m.sum(rows[r], rows[r-1], depth)
		}
		for i := range tileRows * perRow {
			m.zero(t.sums + i)
		}
		t.setUp()
		m.repeat(depth, t.inputs, func() {
			t.step(rows, weights)
			m.advance(weights, t.inputs*panelColumns)
			for _, r := range rows {
				m.advance(r, t.inputs)
			}
		})
		if t.gather != nil {
			t.gather()
		}
		for r := range vec(tileRows) {
			storeRow(m, t.sums+r*perRow, spare, t.levelOffset, grids, weights, out)
			m.advance(grids, 8)
			m.sum(out, out, stride)
		}
		m.copy(rows[0], rows[tileRows-1])
	})
	m.end()
}

// storeRow stores (sum × step + low × weight sum) × scale + bias.
func storeRow(m machine, sums, spare vec, levelOffset float32, grid, trailer, out gpr) {
	low, step, field, value := spare, spare+1, spare+2, spare+3
	m.broadcast(low, grid, 0)
	m.broadcast(step, grid, 4)
	if levelOffset != 0 {
		m.constant(field, levelOffset)
		m.multiplyAdd(low, step, field)
	}
	for i := range panelColumns / m.lanes() {
		sum, offset := sums+vec(i), 4*i*m.lanes()
		m.toFloat(sum)
		m.apply(multiply, sum, sum, step)
		m.load(field, trailer, 4*panelColumns+offset)
		m.multiplyAdd(sum, low, field)
		m.load(field, trailer, offset)
		m.load(value, trailer, 8*panelColumns+offset)
		m.multiplyAdd(value, sum, field)
		m.store(value, out, offset)
	}
}

// dots runs step, which must store one result, for each row.
func dots(m machine, name string, setUp func(query gpr), step func(query, row, out gpr)) {
	m.begin(name, "func(query []int8, rows []byte, stride int, out []int32)")
	query, row, out := pointer(m, "query"), pointer(m, "rows"), pointer(m, "out")
	stride, left := m.register(), m.register()
	m.integer(stride, "stride")
	m.length(left, "out")
	setUp(query)
	m.repeat(left, 1, func() {
		step(query, row, out)
		m.sum(row, row, stride)
		m.advance(out, 4)
	})
	m.end()
}
