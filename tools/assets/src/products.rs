//! Facts about what a build makes: programs and discs.

use std::fs;
use std::path::Path;

use dc_disc::{BootFile, Header, Image, TrackKind};
use object::read::elf::ElfFile32;
use object::{Architecture, LittleEndian, Object, ObjectSection, ObjectSegment, ObjectSymbol};
use serde_json::json;

use crate::{Error, Facts, Result};

/// Even with debug information, a program for 16 MiB of RAM is smaller than this.
const MAX_ELF_SIZE: u64 = 1 << 30;

/// Describes the file if it is an ELF file or a disc image.
pub(crate) fn inspect(path: &Path) -> Option<Result<Facts>> {
    let mut magic = [0; 4];
    let mut file = fs::File::open(path).ok()?;
    if std::io::Read::read_exact(&mut file, &mut magic).is_ok() && magic == *b"\x7FELF" {
        return Some(program(path));
    }
    dc_disc::Format::of(path)?;
    Some(disc(path).map_err(|cause| {
        // The disc's errors name the file themselves.
        let text = cause.to_string();
        Error::new(path, text.strip_prefix(&format!("{}: ", path.display())).unwrap_or(&text))
    }))
}

fn read_elf(path: &Path) -> Result<Vec<u8>> {
    if path.metadata().map_err(Error::io(path, "read it"))?.len() > MAX_ELF_SIZE {
        return Err(Error::new(path, "larger than the limit of 1 GiB for a program"));
    }
    fs::read(path).map_err(Error::io(path, "read it"))
}

fn parse<'a>(path: &Path, bytes: &'a [u8]) -> Result<ElfFile32<'a, LittleEndian>> {
    let elf = ElfFile32::parse(bytes).ok().filter(|elf| elf.architecture() == Architecture::SuperH);
    elf.ok_or_else(|| Error::new(path, "this ELF file is damaged, or is not a little-endian SH-4 program"))
}

/// The bytes of RAM that a program's code, data and stack take, and those left for its heap if it says.
pub fn program_memory(path: &Path) -> Result<(u64, Option<u64>)> {
    let bytes = read_elf(path)?;
    Ok(memory(&parse(path, &bytes)?))
}

fn memory(elf: &ElfFile32<LittleEndian>) -> (u64, Option<u64>) {
    let address = |name| elf.symbol_by_name(name).map(|symbol| symbol.address());
    let span = |start, end| address(end)?.checked_sub(address(start)?);
    let loaded: u64 = elf.segments().map(|segment| segment.size()).sum();
    (loaded + span("__stack_bottom", "__stack_top").unwrap_or(0), span("__heap_start", "__heap_end"))
}

fn program(path: &Path) -> Result<Facts> {
    let bytes = read_elf(path)?;
    let elf = parse(path, &bytes)?;
    let (ram, heap) = memory(&elf);
    let sections = elf.sections().filter(|section| section.address() != 0).map(|section| {
        let (name, address) = (section.name().unwrap_or_default(), format!("{:#010x}", section.address()));
        json!({ "name": name, "address": address, "size": section.size() })
    });
    Ok(Facts::new("program", "elf")
        .with("entry", format!("{:#010x}", elf.entry()))
        .with("boot_file_size", BootFile::from_elf(path).ok().map(|boot| boot.bytes().len()))
        .with("ram", ram)
        .with("heap", heap)
        .with("debug_info", elf.has_debug_symbols())
        .with("sections", sections.collect::<Vec<_>>()))
}

fn disc(path: &Path) -> dc_disc::Result<Facts> {
    let image = Image::open(path)?;
    // What keeps these from being read is among the findings.
    let (header, files) = (image.header().ok(), image.files().ok());
    let field = |read: fn(&Header) -> String| header.as_ref().map(read);
    let findings = image.check()?.into_iter().map(|finding| {
        let level = if finding.rule.is_warning() { "warning" } else { "fault" };
        json!({ "level": level, "rule": finding.rule.name(), "message": finding.message })
    });
    let tracks = image.tracks().iter().map(|track| {
        let kind = if track.kind == TrackKind::Audio { "audio" } else { "data" };
        json!({ "number": track.number, "session": track.session, "kind": kind, "start": track.start, "sectors": track.sectors })
    });
    Ok(Facts::new("disc", "cdi")
        .with("title", field(Header::title))
        .with("maker", field(Header::maker))
        .with("product", field(Header::product))
        .with("version", field(Header::version))
        .with("date", field(Header::date))
        .with("regions", field(Header::regions))
        .with("vga", header.as_ref().map(Header::allows_vga))
        .with("sectors", image.lead_out())
        .with("findings", findings.collect::<Vec<_>>())
        .with("tracks", tracks.collect::<Vec<_>>())
        .with("items", files.as_ref().map(Vec::len))
        .with(
            "files",
            files.iter().flatten().map(|file| json!({ "name": file.path, "size": file.size })).collect::<Vec<_>>(),
        ))
}
