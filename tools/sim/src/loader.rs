//! Plays dcload and `dc-tool`: the calls that a program makes through the pointer at 0x8C004008.

use std::collections::{BTreeMap, VecDeque};
use std::str::FromStr;

use crate::boot::{LOADER_RETURN, LOADER_VECTORS};
use crate::cpu::{Freeze, sr};
use crate::word::Word;
use crate::{CLOCK_HZ, Error, Machine, Rule};

const SIGNATURE_ADDRESS: u32 = 0x8C00_4004;
const SIGNATURE: u32 = 0xDEAD_BEEF;
const CALL_ENTRY: u32 = 0x8C00_4200;
const FAILED: i32 = -1;
/// After standard input, output and error, and the link itself.
const FIRST_DESCRIPTOR: u32 = 4;
const LONGEST_PATH: u32 = 1024;
const GDB_BUFFER: u32 = 1024;
/// The call's number, its arguments and their echoes.
const OVERHEAD_BYTES: u64 = 24;

/// Which dcload the simulator plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoaderKind {
    /// dcload-serial.
    Serial,
    /// dcload-ip.
    Ip,
}

impl FromStr for LoaderKind {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        match word.to_ascii_lowercase().as_str() {
            "serial" => Ok(Self::Serial),
            "ip" => Ok(Self::Ip),
            _ => Err(Error(format!("there is no loader {word:?}; the loaders are serial and ip"))),
        }
    }
}

impl LoaderKind {
    /// The serial port's fastest, and a round figure for a network adapter.
    fn bytes_per_second(self) -> u64 {
        match self {
            Self::Serial => 156_250,
            Self::Ip => 1_000_000,
        }
    }
}

struct OpenFile {
    bytes: Vec<u8>,
    position: usize,
}

pub(crate) struct Loader {
    kind: LoaderKind,
    /// The host's folder.
    disc: Option<(dc_disc::Image, Vec<dc_disc::FileEntry>)>,
    open_files: BTreeMap<u32, OpenFile>,
    pub(crate) from_debugger: VecDeque<u8>,
    /// Whether a GDB call has sent its bytes, and is waiting for an answer.
    awaits_debugger: bool,
    has_host: bool,
    /// The code that the program sent as text, since the calls carry none.
    pub(crate) exit_code: Option<i32>,
}

impl Loader {
    pub(crate) fn new(kind: LoaderKind) -> Loader {
        Loader {
            kind,
            disc: None,
            open_files: BTreeMap::new(),
            from_debugger: VecDeque::new(),
            awaits_debugger: false,
            has_host: true,
            exit_code: None,
        }
    }

    /// Makes the files of `disc` the host's.
    pub(crate) fn serve(&mut self, disc: dc_disc::Image) -> dc_disc::Result<()> {
        let files = disc.files()?;
        self.disc = Some((disc, files));
        Ok(())
    }

    fn open(&mut self, path: &[u8]) -> Option<i32> {
        let (disc, files) = self.disc.as_ref()?;
        let bytes = disc.read_file(files.iter().find(|file| file.path.as_bytes() == path)?).ok()?;
        let descriptor = (FIRST_DESCRIPTOR..).find(|number| !self.open_files.contains_key(number))?;
        self.open_files.insert(descriptor, OpenFile { bytes, position: 0 });
        descriptor.try_into().ok()
    }

    fn read(&mut self, descriptor: u32, count: u32) -> Option<&[u8]> {
        let file = self.open_files.get_mut(&descriptor)?;
        let rest = file.bytes.get(file.position..).unwrap_or_default();
        let part = &rest[..rest.len().min(count as usize)];
        file.position += part.len();
        Some(part)
    }

    fn seek(&mut self, descriptor: u32, offset: u32, from: u32) -> Option<i32> {
        let file = self.open_files.get_mut(&descriptor)?;
        let start = *[0, file.position, file.bytes.len()].get(from as usize)?;
        file.position = start.checked_add_signed(offset.cast_signed() as isize)?;
        file.position.try_into().ok()
    }
}

impl Machine {
    pub(crate) fn install_loader(&mut self) {
        if self.loader.is_some() {
            self.memory.load_image(SIGNATURE_ADDRESS, [SIGNATURE, CALL_ENTRY].map(u32::to_le_bytes).as_flattened());
        }
    }

    pub(crate) fn guard_loader_hardware(&mut self, owner: LoaderKind, what: &str, address: u32) {
        if self.loader.as_ref().is_some_and(|loader| loader.kind == owner) {
            self.broke(Rule::LoaderHardware, format_args!("{what} was accessed at {address:#010x}, but is dcload's"));
        }
    }

    /// Does the loader's work if the processor has come to its code.
    pub(crate) fn runs_loader(&mut self, address: u32) -> bool {
        if address != CALL_ENTRY && address != LOADER_RETURN {
            return false;
        }
        let Some(mut loader) = self.loader.take() else { return false };
        if address == CALL_ENTRY {
            self.answer_call(&mut loader);
        } else {
            self.take_back_control(&loader);
        }
        self.loader = Some(loader);
        true
    }

    fn take_back_control(&mut self, loader: &Loader) {
        if loader.has_host {
            self.broke(Rule::LoaderCall, format_args!("the program returned without call 15, so dc-tool never ends"));
        } else if self.cpu.vbr.value != LOADER_VECTORS {
            self.broke(Rule::LoaderCall, format_args!("the program returned with VBR on its own vectors"));
        }
        self.exit(loader.exit_code.unwrap_or(0));
    }

    fn answer_call(&mut self, loader: &mut Loader) {
        if self.cpu.sr & sr::BL == 0 && self.cpu.sr & sr::IMASK != sr::IMASK {
            self.broke(Rule::LoaderCall, format_args!("dcload was called with interrupts enabled"));
        }
        let number = self.require_defined(self.cpu.r[4], "the number of a call to dcload");
        let answer = match self.perform_call(loader, number) {
            // The processor stays here, and so makes the call again.
            Ok(_) if loader.awaits_debugger => return self.pipeline.freeze(Freeze::Sleep, CLOCK_HZ / 1000),
            Ok(answer) => answer.unwrap_or(FAILED),
            Err(problem) => return self.insist(Rule::LoaderCall, format_args!("call {number} {problem}")),
        };
        for scratch in 1..8 {
            self.cpu.r[scratch] = Word::garbage(number, scratch as u32);
        }
        self.cpu.r[0] = Word::new(answer.cast_unsigned());
        self.cpu.pc = self.require_defined(self.cpu.pr, "the address that dcload returns to");
    }

    /// `None` is the host's failure, and an error the program's.
    fn perform_call(&mut self, loader: &mut Loader, number: u32) -> Result<Option<i32>, &'static str> {
        let [first, second, third] = [5, 6, 7].map(|register| self.cpu.r[register].value);
        let is_serial = loader.kind == LoaderKind::Serial;
        let (answer, bytes_moved) = match number {
            14 => return Ok(is_serial.then_some(0)),
            19 if is_serial => return Err("jumps to address 0 in dcload-serial"),
            22.. => return Ok(None),
            _ if !loader.has_host => return Err("came after call 15, when dc-tool has gone"),
            0 => {
                // dc-tool sends as many bytes as were asked for, whatever the file had.
                let mut sent = self.bytes_at(second, third)?;
                sent.fill(0xDB);
                let part = loader.read(first, third);
                part.inspect(|part| sent[..part.len()].copy_from_slice(part));
                self.write_memory(second, &sent);
                (part.map(|part| part.len() as i32), third)
            }
            1 => {
                let text = self.bytes_at(second, third)?;
                let is_terminal = matches!(first, 1 | 2);
                if is_terminal {
                    self.onchip.scif.to_host.extend(text);
                }
                (is_terminal.then_some(third.cast_signed()), third)
            }
            2 => {
                let path = self.path_at(first)?;
                let is_for_reading = second == 0;
                (is_for_reading.then(|| loader.open(&path)).flatten(), path.len() as u32)
            }
            3 => (loader.open_files.remove(&first).map(|_| 0), 0),
            9 => (loader.seek(first, second, third), 0),
            15 => {
                loader.has_host = false;
                (Some(0), 0)
            }
            20 => {
                let count = self.exchange_with_debugger(loader, first, second, third)?;
                (Some(count.cast_signed()), count + (second >> 16))
            }
            _ => {
                self.broke(Rule::Unmodelled, format_args!("dcload's call {number} was made"));
                (None, 0)
            }
        };
        let cycles = (u64::from(bytes_moved) + OVERHEAD_BYTES) * CLOCK_HZ / loader.kind.bytes_per_second();
        self.pipeline.freeze(Freeze::Data, cycles);
        Ok(answer)
    }

    fn exchange_with_debugger(
        &mut self,
        loader: &mut Loader,
        from: u32,
        sizes: u32,
        to: u32,
    ) -> Result<u32, &'static str> {
        let (length, room) = (sizes >> 16, (sizes & 0xFFFF).min(GDB_BUFFER));
        if length > GDB_BUFFER {
            return Err("sends more than the 1,024 bytes that dc-tool has room for");
        }
        if !loader.awaits_debugger {
            let sent = self.bytes_at(from, length)?;
            self.onchip.scif.to_host.extend(sent);
        }
        self.bytes_at(to, room)?;
        let count = loader.from_debugger.len().min(room as usize);
        loader.awaits_debugger = count == 0 && room > 0;
        self.write_memory(to, &loader.from_debugger.drain(..count).collect::<Vec<u8>>());
        Ok(count as u32)
    }

    fn bytes_at(&self, address: u32, length: u32) -> Result<Vec<u8>, &'static str> {
        let mut bytes = vec![0; length.min(crate::memory::RAM_SIZE) as usize];
        let is_whole = bytes.len() == length as usize && self.read_memory(address, &mut bytes);
        is_whole.then_some(bytes).ok_or("was given a buffer that is not in RAM")
    }

    fn path_at(&self, address: u32) -> Result<Vec<u8>, &'static str> {
        let mut path = Vec::new();
        for offset in 0..LONGEST_PATH {
            match self.bytes_at(address.wrapping_add(offset), 1)?[0] {
                0 => return Ok(path),
                byte => path.push(byte),
            }
        }
        Err("was given a path that does not end")
    }
}
