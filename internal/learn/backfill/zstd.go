package backfill

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"
	"math"
)

// compressedExt ends the name of a rollout that Codex has compressed.
const compressedExt = ".zst"

// elfHead makes what follows it the one section of an object file.
type elfHead struct {
	File        elf.Header64
	Section     elf.Section64
	Compression elf.Chdr64
}

// decompress reads size bytes of Zstandard. The standard library offers its
// decoder only for the sections of ELF files, so the stream is presented as
// one. The usual module builds tables at start-up, which every hook would pay for.
func decompress(stream io.ReaderAt, size int64) (io.Reader, error) {
	var head elfHead
	fileBytes, sectionBytes := binary.Size(head.File), binary.Size(head.Section)
	head.File = elf.Header64{Version: uint32(elf.EV_CURRENT), Shoff: uint64(fileBytes), Shentsize: uint16(sectionBytes), Shnum: 1}
	copy(head.File.Ident[:], append([]byte(elf.ELFMAG), byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)))
	head.Section = elf.Section64{
		Type: uint32(elf.SHT_PROGBITS), Flags: uint64(elf.SHF_COMPRESSED),
		Off: uint64(fileBytes + sectionBytes), Size: uint64(int64(binary.Size(head.Compression)) + size),
	}
	head.Compression = elf.Chdr64{Type: uint32(elf.COMPRESS_ZSTD), Size: math.MaxInt64}
	var prefix bytes.Buffer
	if err := binary.Write(&prefix, binary.LittleEndian, head); err != nil {
		return nil, err
	}
	object, err := elf.NewFile(prefixed{prefix.Bytes(), stream})
	if err != nil {
		return nil, fmt.Errorf("decompress: %w", err)
	}
	return object.Sections[0].Open(), nil
}

// prefixed reads as head followed by rest.
type prefixed struct {
	head []byte
	rest io.ReaderAt
}

func (p prefixed) ReadAt(buffer []byte, offset int64) (int, error) {
	headBytes := int64(len(p.head))
	copied := copy(buffer, p.head[min(offset, headBytes):])
	n, err := p.rest.ReadAt(buffer[copied:], max(0, offset-headBytes))
	return copied + n, err
}
