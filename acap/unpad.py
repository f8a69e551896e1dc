"""unpad.py FILE...: removes from aarch64 libraries the padding that only a kernel with 64 KB pages needs.

Wheels align each part of a library to 64 KB, which more than doubles the size of PyAV's many small modules.
The addresses in memory stay the same; only the positions in the file change.
"""

import io
import sys
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

PAGE = 4096


def _padding(elf: Any) -> list[range]:
    """The stretches of the file that nothing refers to, each a whole number of pages long."""
    used = [
        (elf["e_phoff"], elf["e_phnum"] * elf["e_phentsize"]),
        (elf["e_shoff"], elf["e_shnum"] * elf["e_shentsize"]),
        *((segment["p_offset"], segment["p_filesz"]) for segment in elf.iter_segments()),
        *((part["sh_offset"], part["sh_size"]) for part in elf.iter_sections() if part["sh_type"] != "SHT_NOBITS"),
    ]
    stretches, end = [], elf["e_ehsize"]
    for start, size in sorted(used):
        if start - end >= PAGE:
            stretches.append(range(end, start - (start - end) % PAGE))
        end = max(end, start + size)
    return stretches


def unpadded(content: bytes) -> bytes:
    elf: Any = ELFFile(io.BytesIO(content))
    padding, result = _padding(elf), bytearray(content)

    def moved(offset: int) -> int:
        return offset - sum(len(stretch) for stretch in padding if stretch.stop <= offset)

    def rewrite(layout: Any, position: int, header: Any, **changes: int) -> None:
        changed = header.copy()
        changed.update(changes)
        result[position : position + layout.sizeof()] = layout.build(changed)

    for index, segment in enumerate(elf.iter_segments()):
        position = elf["e_phoff"] + index * elf["e_phentsize"]
        offset, alignment = moved(segment["p_offset"]), min(segment["p_align"], PAGE)
        rewrite(elf.structs.Elf_Phdr, position, segment.header, p_offset=offset, p_align=alignment)
    for index, section in enumerate(elf.iter_sections()):
        position = elf["e_shoff"] + index * elf["e_shentsize"]
        rewrite(elf.structs.Elf_Shdr, position, section.header, sh_offset=moved(section["sh_offset"]))
    rewrite(elf.structs.Elf_Ehdr, 0, elf.header, e_phoff=moved(elf["e_phoff"]), e_shoff=moved(elf["e_shoff"]))

    for stretch in reversed(padding):
        del result[stretch.start : stretch.stop]
    return bytes(result)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        path.write_bytes(unpadded(path.read_bytes()))
