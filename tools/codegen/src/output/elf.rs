//! The ELF container: segments, sections and symbols.

use super::dwarf::DebugSection;
use crate::link::{OutputSection, Placement};
use crate::program::Program;
use crate::symbols::{AtomId, Definition};
use object::elf;
use object::write::elf::{FileHeader, ProgramHeader, SectionHeader, Sym, Writer};

/// A segment's offset in the file and its address agree modulo this, so that a loader can map it.
const PAGE: u64 = 4096;

struct Symbol<'a> {
    name: &'a str,
    value: u32,
    size: u32,
    /// Indexes the output sections; `None` for an absolute value.
    section: Option<usize>,
    is_code: bool,
}

fn symbols<'a>(program: &Program<'a>, placement: &Placement, sections: &[&OutputSection]) -> Vec<Symbol<'a>> {
    let mut homes = vec![None; program.parts.len()];
    for (index, section) in sections.iter().enumerate() {
        section.parts.iter().for_each(|&part| homes[part] = Some(index));
    }
    let symbol = |id| {
        let (name, value) = (program.symbols.name(id), placement.address(program, id)?);
        let mut symbol = Symbol { name, value, size: 0, section: None, is_code: false };
        match program.symbols.definition(id) {
            Definition::Inside(atom, _) => {
                let part = program.part_index[&atom];
                (symbol.section, symbol.is_code) = (homes[part], program.parts[part].atom.executable);
                symbol.size = match atom {
                    AtomId::Item { .. } => program.parts[part].atom.size,
                    AtomId::Section { unit, .. } => program.units[unit].assembly.symbol(name)?.size,
                };
            }
            Definition::Absolute(_) => return None,
            Definition::Undefined => {}
        }
        let is_temporary =
            name.starts_with(|c: char| c == '.' || c.is_ascii_digit()) || name.contains(char::is_control);
        (!is_temporary).then_some(symbol)
    };
    program.symbols.ids().filter_map(symbol).collect()
}

fn contents(program: &Program, placement: &Placement, section: &OutputSection) -> Vec<u8> {
    let mut bytes = vec![0; (section.end - section.start) as usize];
    for &part in &section.parts {
        let source = &program.parts[part].atom.bytes;
        bytes[(placement.addresses[part] - section.start) as usize..][..source.len()].copy_from_slice(source);
    }
    bytes
}

pub fn write(
    program: &Program,
    placement: &Placement,
    entry: u32,
    debug: &[DebugSection],
) -> object::write::Result<Vec<u8>> {
    let mut sections: Vec<&OutputSection> =
        placement.sections.iter().filter(|section| section.end > section.start).collect();
    sections.sort_by_key(|section| section.start);
    let segments: Vec<_> = sections.chunk_by(|a, b| b.start - a.end < PAGE && (b.no_load || !a.no_load)).collect();
    let symbols = symbols(program, placement, &sections);

    let mut file = Vec::new();
    let mut writer = Writer::new(object::Endianness::Little, false, &mut file);
    writer.reserve_file_header();
    writer.reserve_program_headers(segments.len() as u32);
    let (mut program_headers, mut offsets) = (Vec::new(), Vec::new());
    for segment in &segments {
        let start = segment[0].start;
        let offset = writer.reserved_len() + start.wrapping_sub(writer.reserved_len()) % PAGE;
        let loaded = segment.iter().rfind(|section| !section.no_load).map_or(0, |last| last.end - start);
        writer.reserve_until(offset + loaded);
        offsets.extend(segment.iter().map(|section| offset + (section.start - start).min(loaded)));
        program_headers.push(ProgramHeader {
            p_type: elf::PT_LOAD,
            // The console has no memory protection.
            p_flags: elf::PF_R | elf::PF_W | elf::PF_X,
            p_offset: offset,
            p_vaddr: start,
            p_paddr: start,
            p_filesz: loaded,
            p_memsz: segment[segment.len() - 1].end - start,
            p_align: PAGE,
        });
    }
    let debug_offsets: Vec<u64> = debug.iter().map(|(_, bytes)| writer.reserve(bytes.len() as u64, 4)).collect();
    writer.reserve_null_section_index();
    let names = sections.iter().map(|section| section.name).chain(debug.iter().map(|(name, _)| *name));
    let headers: Vec<_> =
        names.map(|name| (writer.add_section_name(name.as_bytes()), writer.reserve_section_index())).collect();
    let home = |symbol: &Symbol| symbol.section.map(|section| headers[section].1);
    writer.reserve_null_symbol_index();
    let mut symbol_names = Vec::new();
    for symbol in &symbols {
        writer.reserve_symbol_index(home(symbol));
        symbol_names.push(writer.add_string(symbol.name.as_bytes()));
    }
    writer.reserve_symtab_section_index();
    writer.reserve_symtab();
    writer.reserve_strtab_section_index();
    writer.reserve_strtab()?;
    writer.reserve_shstrtab_section_index();
    writer.reserve_shstrtab()?;
    writer.reserve_section_headers();

    writer.write_file_header(&FileHeader {
        os_abi: elf::ELFOSABI_NONE,
        abi_version: 0,
        e_type: elf::ET_EXEC,
        e_machine: elf::EM_SH,
        e_entry: entry.into(),
        e_flags: elf::EF_SH4,
    })?;
    writer.write_align_program_headers();
    program_headers.iter().for_each(|header| writer.write_program_header(header));
    for (section, &offset) in sections.iter().zip(&offsets) {
        writer.pad_until(offset);
        if !section.no_load {
            writer.write(&contents(program, placement, section));
        }
    }
    for ((_, bytes), &offset) in debug.iter().zip(&debug_offsets) {
        writer.pad_until(offset);
        writer.write(bytes);
    }
    writer.write_null_symbol();
    for (symbol, &name) in symbols.iter().zip(&symbol_names) {
        let kind =
            if symbol.is_code { elf::STT_FUNC } else { symbol.section.map_or(elf::STT_NOTYPE, |_| elf::STT_OBJECT) };
        writer.write_symbol(&Sym {
            section: home(symbol).map(|index| index.0),
            st_name: writer.string_offset(Some(name)),
            st_info: elf::SymbolInfo::new(elf::STB_GLOBAL, kind),
            st_other: Default::default(),
            st_shndx: elf::SHN_ABS,
            st_value: symbol.value.into(),
            st_size: symbol.size.into(),
        });
    }
    writer.write_strtab();
    writer.write_shstrtab();

    writer.write_null_section_header();
    let loaded = sections.iter().zip(offsets).map(|(section, offset)| section_header(program, section, offset));
    let unloaded = debug.iter().zip(debug_offsets).map(|((_, bytes), offset)| plain_header(offset, bytes.len() as u64));
    for (header, &(name, _)) in loaded.chain(unloaded).zip(&headers) {
        writer.write_section_header(&SectionHeader { sh_name: writer.section_name_offset(Some(name)), ..header });
    }
    writer.write_symtab_section_header(1);
    writer.write_strtab_section_header();
    writer.write_shstrtab_section_header();
    Ok(file)
}

fn plain_header(offset: u64, size: u64) -> SectionHeader {
    SectionHeader {
        sh_name: 0,
        sh_type: elf::SHT_PROGBITS,
        sh_flags: Default::default(),
        sh_addr: 0,
        sh_offset: offset,
        sh_size: size,
        sh_link: 0,
        sh_info: 0,
        sh_addralign: 1,
        sh_entsize: 0,
    }
}

fn section_header(program: &Program, section: &OutputSection, offset: u64) -> SectionHeader {
    let mut flags = elf::SHF_ALLOC;
    if section.parts.iter().any(|&part| program.parts[part].atom.executable) {
        flags |= elf::SHF_EXECINSTR;
    } else if !section.name.starts_with(".rodata") {
        flags |= elf::SHF_WRITE;
    }
    SectionHeader {
        sh_type: if section.no_load { elf::SHT_NOBITS } else { elf::SHT_PROGBITS },
        sh_flags: flags,
        sh_addr: section.start,
        sh_addralign: section.align,
        ..plain_header(offset, section.end - section.start)
    }
}
