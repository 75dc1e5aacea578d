//! Getting a program into the machine, in the state in which a loader would leave it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use object::read::elf::{ElfFile32, FileHeader, ProgramHeader};
use object::{LittleEndian, elf};

use crate::cpu::sr;
use crate::memory::{LOADER_SIZE, PHYSICAL, RAM_SIZE, is_ram};
use crate::word::Word;
use crate::{Backtrace, Error, Machine, Options, Rule, Stop, Symbols, Violation};

const RAM_START: u32 = 0x8C00_0000;
/// The part of the loader's memory below IP.BIN.
pub(crate) const BIOS_SIZE: u32 = 0x8000;
const PROGRAM_START: u32 = RAM_START + LOADER_SIZE;
const IP_BIN_ENTRY: u32 = 0xAC00_8300;
pub(crate) const LOADER_STACK: u32 = 0x8C00_F400;
pub(crate) const LOADER_VECTORS: u32 = 0x8C00_F400;
/// A program that was entered directly ends by jumping here.
pub(crate) const LOADER_RETURN: u32 = 0x8C00_4100;
/// The pointers to the BIOS's system calls. All but the drive's lead to where a jump is reported.
const SYSTEM_CALLS: [u32; 6] = [0xB0, 0xB4, 0xB8, 0xBC, 0xC0, 0xE0];

const LARGEST_ELF: u64 = 1 << 30;

impl Machine {
    /// Loads an ELF, or a CDI disc image, which is checked and then entered through its IP.BIN.
    pub fn boot(path: impl AsRef<Path>, options: Options) -> Result<Machine, Error> {
        let path = path.as_ref();
        let mut magic = Vec::new();
        File::open(path)
            .and_then(|file| file.take(4).read_to_end(&mut magic))
            .map_err(|error| Error::in_file(path, error))?;
        if magic == elf::ELFMAG { Machine::boot_elf(path, options) } else { Machine::boot_disc(path, options) }
    }

    /// Loads machine code at 0x8C010000, and enters it there as it would an ELF.
    pub fn from_code(code: &[u8], options: Options) -> Result<Machine, Error> {
        if code.len() > (RAM_SIZE - LOADER_SIZE) as usize {
            return Err(Error(format!("{} bytes of code do not fit in RAM", code.len())));
        }
        let symbols = given_symbols(&options)?.unwrap_or_default();
        let mut machine = Machine::new(options, None, symbols)?;
        machine.enter_directly(PROGRAM_START);
        machine.memory.load_image(PROGRAM_START, code);
        Ok(machine)
    }

    fn boot_elf(path: &Path, options: Options) -> Result<Machine, Error> {
        let bytes = read_elf(path)?;
        let file = parse_elf(path, &bytes)?;
        let symbols = given_symbols(&options)?.unwrap_or_else(|| Symbols::of(&file));
        let mut machine = Machine::new(options, None, symbols)?;
        let entry = file.elf_header().e_entry(LittleEndian);
        machine.enter_directly(entry);
        let mut has_entry = false;
        for segment in file.elf_program_headers().iter().filter(|segment| segment.p_type(LittleEndian) == elf::PT_LOAD)
        {
            let data = segment
                .data(LittleEndian, &*bytes)
                .map_err(|()| Error::in_file(path, "the file is cut short; build it again"))?;
            let address = segment.p_paddr(LittleEndian);
            let size = u64::from(segment.p_memsz(LittleEndian)).max(data.len() as u64);
            if size == 0 {
                continue;
            } else if !is_ram(address & PHYSICAL) || u64::from(address % RAM_SIZE) + size > RAM_SIZE.into() {
                let cause =
                    format!("its {size} bytes at {address:#010x} are not in RAM; link it for {PROGRAM_START:#010x}");
                return Err(Error::in_file(path, cause));
            }
            // Like a real loader, this leaves the garbage in what the file does not hold.
            machine.memory.load_image(address, data);
            machine.memory.owns_loader_ram |= address % RAM_SIZE < LOADER_SIZE;
            has_entry |= ((entry.wrapping_sub(address) & PHYSICAL) as usize) < data.len();
        }
        if !has_entry {
            return Err(Error::in_file(
                path,
                format!("it has no code at its entry point, {entry:#010x}; is it linked?"),
            ));
        }
        Ok(machine)
    }

    fn boot_disc(path: &Path, options: Options) -> Result<Machine, Error> {
        let disc_error = |error: dc_disc::Error| Error(error.to_string());
        let image = dc_disc::Image::open(path).map_err(disc_error)?;
        let findings = image.check().map_err(disc_error)?;
        let (ip_bin, program) = (image.ip_bin_without_licence_screen(), image.boot_file());
        let symbols = given_symbols(&options)?.unwrap_or_default();
        let mut machine = Machine::new(options, Some(image), symbols)?;
        for finding in findings {
            match Rule::ALL.iter().find(|rule| rule.name() == finding.rule.name()) {
                Some(&rule) if machine.enforces(rule) => {
                    let violation = Violation { rule, detail: finding.message };
                    machine.halt(Stop::Broken { violation, backtrace: Backtrace::default() });
                    return Ok(machine);
                }
                Some(_) => {}
                None => machine.notices.push(finding.message),
            }
        }
        if let Some(loader) = &mut machine.loader {
            loader.serve(dc_disc::Image::open(path).map_err(disc_error)?).map_err(disc_error)?;
            machine.enter_directly(PROGRAM_START);
        } else {
            machine.enter(IP_BIN_ENTRY, sr::MD | sr::IMASK);
            machine.memory.load_image(RAM_START + BIOS_SIZE, &ip_bin.map_err(disc_error)?);
        }
        machine.memory.load_image(PROGRAM_START, &program.map_err(disc_error)?);
        Ok(machine)
    }

    /// Enters as dcload does, which is the least convenient way: exceptions are blocked.
    fn enter_directly(&mut self, entry: u32) {
        self.enter(entry, sr::MD | sr::BL | sr::IMASK);
        self.cpu.pr = Word::new(LOADER_RETURN);
        self.install_loader();
    }

    fn enter(&mut self, entry: u32, status: u32) {
        const FLUSH_DENORMALS_AND_TRUNCATE: u32 = 0x4_0001;
        // What the BIOS keeps in RAM is arbitrary, but a program may look there for its loader.
        self.memory.define(RAM_START..RAM_START + BIOS_SIZE);
        for pointer in SYSTEM_CALLS {
            self.memory.load_image(RAM_START + pointer, &(RAM_START + 0x1000 + pointer).to_le_bytes());
        }
        let cpu = &mut self.cpu;
        (cpu.pc, cpu.sr, cpu.fpscr) = (entry, status, FLUSH_DENORMALS_AND_TRUNCATE);
        (cpu.r[15], cpu.vbr) = (Word::new(LOADER_STACK), Word::new(LOADER_VECTORS));
        self.refresh_mode();
    }
}

fn given_symbols(options: &Options) -> Result<Option<Symbols>, Error> {
    options.symbols.as_ref().map(Symbols::load).transpose()
}

pub(crate) fn read_elf(path: &Path) -> Result<Vec<u8>, Error> {
    let metadata = path.metadata().map_err(|error| Error::in_file(path, error))?;
    if !metadata.is_file() || metadata.len() > LARGEST_ELF {
        return Err(Error::in_file(path, "an ELF must be a plain file of at most 1 GiB"));
    }
    std::fs::read(path).map_err(|error| Error::in_file(path, error))
}

pub(crate) fn parse_elf<'a>(path: &Path, bytes: &'a [u8]) -> Result<ElfFile32<'a, LittleEndian>, Error> {
    let refuse = |cause: &dyn std::fmt::Display| {
        Error::in_file(path, format!("this is not a little-endian SH-4 ELF ({cause}); make one with `cargo dc build`"))
    };
    let file = ElfFile32::<LittleEndian>::parse(bytes).map_err(|error| refuse(&error))?;
    if file.elf_header().e_machine(LittleEndian) != elf::EM_SH {
        return Err(refuse(&"it is for another processor"));
    }
    Ok(file)
}
