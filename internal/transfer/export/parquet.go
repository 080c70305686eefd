package export

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

const (
	parquetMagic = "PAR1"
	// rowGroupBytes is how much of a table is held in memory at once.
	rowGroupBytes = 16 << 20
)

// parquetTable writes one plain page for each column of a row group. It uses
// only parquet-go's metadata packages: the root package sets up codecs and
// protobuf when a process starts, which every hook would pay for.
type parquetTable struct {
	out     io.Writer
	offset  int64
	meta    format.FileMetaData
	columns []parquetColumn
	rows    int
}

type parquetColumn struct {
	schema format.SchemaElement
	values []byte
	// known has a bit for each row of a column of times.
	known []byte
}

// NewParquet starts a Parquet file with the columns of a sample row.
func NewParquet(out io.Writer, sample Row) (Table, error) {
	root := format.SchemaElement{Name: "schema", NumChildren: thrift.New(int32(len(sample)))}
	t := &parquetTable{out: out, meta: format.FileMetaData{Version: 1, CreatedBy: "rlhf", Schema: []format.SchemaElement{root}, RowGroups: []format.RowGroup{}}}
	for _, cell := range sample {
		t.columns = append(t.columns, parquetColumn{schema: schemaOf(cell)})
		t.meta.Schema = append(t.meta.Schema, schemaOf(cell))
	}
	return t, t.write([]byte(parquetMagic))
}

func schemaOf(cell Cell) format.SchemaElement {
	e := format.SchemaElement{Name: cell.Name, Type: thrift.New(format.Int64), RepetitionType: thrift.New(format.Required)}
	switch cell.Value.(type) {
	case string:
		e.Type, e.ConvertedType = thrift.New(format.ByteArray), thrift.New(deprecated.UTF8)
	case float64:
		e.Type = thrift.New(format.Double)
	case bool:
		e.Type = thrift.New(format.Boolean)
	case time.Time:
		e.RepetitionType, e.ConvertedType = thrift.New(format.Optional), thrift.New(deprecated.TimestampMillis)
	}
	return e
}

func (t *parquetTable) Add(row Row) error {
	held := 0
	for i, cell := range row {
		t.columns[i].add(t.rows, cell)
		held += len(t.columns[i].values)
	}
	if t.rows++; held < rowGroupBytes {
		return nil
	}
	return t.writeRowGroup()
}

func (c *parquetColumn) add(row int, cell Cell) {
	switch value := cell.Value.(type) {
	case string:
		text := cell.String()
		c.values = append(binary.LittleEndian.AppendUint32(c.values, uint32(len(text))), text...)
	case int:
		c.values = binary.LittleEndian.AppendUint64(c.values, uint64(value))
	case float64:
		c.values = binary.LittleEndian.AppendUint64(c.values, math.Float64bits(value))
	case bool:
		c.values = appendBit(c.values, row, value)
	case time.Time:
		if c.known = appendBit(c.known, row, !value.IsZero()); !value.IsZero() {
			c.values = binary.LittleEndian.AppendUint64(c.values, uint64(value.UnixMilli()))
		}
	}
}

func appendBit(bits []byte, index int, set bool) []byte {
	if index%8 == 0 {
		bits = append(bits, 0)
	}
	if set {
		bits[index/8] |= 1 << (index % 8)
	}
	return bits
}

// page starts with the definition levels, if any, as one bit-packed run.
func (c *parquetColumn) page() []byte {
	if len(c.known) == 0 {
		return c.values
	}
	levels := append(binary.AppendUvarint(nil, uint64(len(c.known))<<1|1), c.known...)
	return slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(levels))), levels, c.values)
}

func (t *parquetTable) writeRowGroup() error {
	group, start := format.RowGroup{NumRows: int64(t.rows), Ordinal: int16(len(t.meta.RowGroups))}, t.offset
	for i := range t.columns {
		chunk, err := t.writeColumn(&t.columns[i])
		if err != nil {
			return err
		}
		group.Columns = append(group.Columns, chunk)
	}
	group.TotalByteSize = t.offset - start
	t.meta.RowGroups, t.meta.NumRows, t.rows = append(t.meta.RowGroups, group), t.meta.NumRows+group.NumRows, 0
	return nil
}

func (t *parquetTable) writeColumn(c *parquetColumn) (format.ColumnChunk, error) {
	page, start := c.page(), t.offset
	header, err := thrift.Marshal(new(thrift.CompactProtocol), &format.PageHeader{
		Type: format.DataPage, UncompressedPageSize: int32(len(page)), CompressedPageSize: int32(len(page)),
		DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues: int32(t.rows), Encoding: format.Plain, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
		}),
	})
	if err == nil {
		err = t.write(header, page)
	}
	c.values, c.known = c.values[:0], c.known[:0]
	return format.ColumnChunk{MetaData: format.ColumnMetaData{
		Type: c.schema.Type.V, Encoding: []format.Encoding{format.Plain, format.RLE}, PathInSchema: []string{c.schema.Name},
		Codec: format.Uncompressed, NumValues: int64(t.rows), DataPageOffset: start,
		TotalUncompressedSize: t.offset - start, TotalCompressedSize: t.offset - start,
	}}, err
}

func (t *parquetTable) Close() error {
	if t.rows > 0 {
		if err := t.writeRowGroup(); err != nil {
			return err
		}
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &t.meta)
	if err != nil {
		return err
	}
	return t.write(footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte(parquetMagic))
}

func (t *parquetTable) write(parts ...[]byte) error {
	for _, part := range parts {
		if _, err := t.out.Write(part); err != nil {
			return err
		}
		t.offset += int64(len(part))
	}
	return nil
}
