//! The tile accelerator: takes display lists record by record, and cuts their strips into objects for [`bins`].

mod bins;
mod format;
mod ledger;
mod object;

use super::control::{Isp, List, Material, QUAD_ARRAY, TRIANGLE_ARRAY};
use super::memory::VideoMemory;
use super::registers::SOFTRESET;
use super::texture::Texture;
use crate::Rule;
use crate::devices::bus::{Burst, Signals, bit};
use crate::devices::clock::microseconds;
use crate::devices::interrupts::Fault;
use crate::devices::registers::Registers;
use bins::{Bins, MOST_TILES};
use format::{Command, Kind, Record, Stored, VertexFormat};
use ledger::Ledger;
use object::{ClipMode, Form, Object, Reach, Tiles};

/// An estimate of how long the TA takes to drain its queue and finish a list.
const END_OF_LIST_TIME: u64 = microseconds(10);

/// The bit of the first control word that tells the core not to cache an object, as only one tile has it.
const IN_ONE_TILE: u32 = 1 << 21;
const SHORT_UV: u32 = 1 << 22;

#[derive(Clone, Copy, PartialEq)]
enum Readiness {
    Uninitialized,
    /// Initialised, but nothing makes sure that the write has arrived.
    Unconfirmed,
    Ready,
    /// Stopped by a list that ended in mid-strip.
    Jammed,
}

enum Shape {
    Strip(VertexFormat),
    Sprite { colours: [u32; 2] },
    Volume,
}

/// The latest header, in the form that its objects need.
struct Header {
    command: Command,
    isp: Isp,
    /// The control words after the first.
    materials: Vec<u32>,
    shape: Shape,
}

impl Header {
    /// A bit for each word of a vertex record that matters.
    fn used_vertex_words(&self) -> u16 {
        match &self.shape {
            Shape::Strip(format) => format.used,
            Shape::Sprite { .. } if self.isp.textured() => 0xEFFE,
            Shape::Sprite { .. } => 0x0FFE,
            Shape::Volume => 0x03FE,
        }
    }
}

/// The state that initialisation clears.
struct Input {
    first_half: Option<Burst>,
    open: Option<List>,
    sent: [bool; 5],
    header: Option<Header>,
    strip_vertices: usize,
    /// The vertices of the object being gathered.
    vertices: Vec<Stored>,
    /// Whether a vertex has come that no end of strip has followed.
    in_strip: bool,
    /// Whether the next lone triangle of a strip is an odd one.
    odd: bool,
    clip: Tiles,
    /// The tiles that the modifier volume in progress has reached.
    volume: Tiles,
    /// Stored, and not yet in any list.
    latest: Option<Object>,
}

impl Input {
    fn new(screen: Tiles) -> Input {
        Input {
            first_half: None,
            open: None,
            sent: [false; 5],
            header: None,
            strip_vertices: 3,
            vertices: Vec::new(),
            in_strip: false,
            odd: false,
            clip: screen,
            volume: Tiles::NONE,
            latest: None,
        }
    }
}

pub(super) struct Ta {
    readiness: Readiness,
    input: Input,
    faces: [u32; 2],
    bins: Bins,
    ledger: Ledger,
}

impl Ta {
    pub fn new() -> Ta {
        let (bins, ledger) = Default::default();
        Ta { readiness: Readiness::Uninitialized, input: Input::new(Tiles::NONE), faces: [0; 2], bins, ledger }
    }

    pub fn reset(&mut self) {
        (self.readiness, self.input) = (Readiness::Uninitialized, Input::new(Tiles::NONE));
    }

    /// Starts a frame's lists, or a further pass of them.
    pub fn begin(&mut self, registers: &Registers, continues: bool, signals: &mut Signals) {
        if bit(registers[SOFTRESET], 0) || continues && self.readiness == Readiness::Uninitialized {
            return signals.broken(Rule::TaInit, "lists were begun in reset, or continued before they were begun");
        }
        if let Some(list) = self.input.open {
            signals
                .broken(Rule::TaSequence, format!("the TA was initialised in the middle of {list}, without a reset"));
        }
        match continues {
            true => self.bins.begin_pass(registers),
            false => self.bins = Bins::new(registers),
        }
        if self.bins.tile_count() > MOST_TILES {
            let detail = format!(
                "TA_GLOB_TILE_CLIP asks for {} tiles, and the TA has room for {MOST_TILES}",
                self.bins.tile_count()
            );
            signals.broken(Rule::TaInit, detail);
        }
        self.ledger.expect(&self.bins);
        (self.readiness, self.input) = (Readiness::Unconfirmed, Input::new(self.bins.screen()));
    }

    /// Notes that the program has read the register back.
    pub fn confirm(&mut self) {
        if self.readiness == Readiness::Unconfirmed {
            self.readiness = Readiness::Ready;
        }
    }

    pub fn next_block(&self) -> u32 {
        self.bins.next_block()
    }

    pub fn next_parameter(&self) -> u32 {
        self.bins.next_parameter
    }

    /// Checks that the object lists at `pointers` are fit for a render that starts now.
    pub fn check_lists(
        &self,
        pointers: impl Iterator<Item = (List, u32)>,
        parameter_config: u32,
        signals: &mut Signals,
    ) {
        if let Some((rule, detail)) =
            pointers.into_iter().find_map(|(list, at)| self.ledger.problem(list, at, parameter_config, signals.now))
        {
            signals.broken(rule, detail);
        }
    }

    pub fn write(&mut self, burst: &Burst, memory: &mut VideoMemory, signals: &mut Signals) {
        match self.readiness {
            Readiness::Ready => {}
            Readiness::Jammed => return,
            Readiness::Uninitialized => {
                return signals.broken(Rule::TaInit, "a list was sent before TA_LIST_INIT was written");
            }
            Readiness::Unconfirmed => {
                signals.broken(
                    Rule::TaInit,
                    "a list was sent before TA_LIST_INIT was read back, and may overtake the write",
                );
                self.readiness = Readiness::Ready;
            }
        }
        let (first, second) = match self.input.first_half.take() {
            Some(first) => (first, Some(burst)),
            None => (*burst, None),
        };
        let command = Command(first.words[0]);
        let used = self.used_words(command);
        if used > 0xFF && second.is_none() {
            self.input.first_half = Some(first);
            return;
        }
        let second = second.copied().unwrap_or_default();
        let undefined = u16::from_le_bytes([first.undefined, second.undefined]) & used;
        if undefined != 0 {
            let detail =
                format!("word {} of a record sent to the tile accelerator is undefined", undefined.trailing_zeros());
            signals.broken(Rule::Uninitialized, detail);
        }
        let mut record = Record::default();
        record[..8].copy_from_slice(&first.words);
        record[8..].copy_from_slice(&second.words);
        match command.kind() {
            Kind::Vertex => self.take_vertex(command, &record, memory, signals),
            Kind::Header | Kind::SpriteHeader => self.take_header(command, &record, memory, signals),
            Kind::EndOfList => {
                self.list_latest(None, memory, signals);
                self.end_list(signals);
            }
            Kind::TileClip => {
                self.interrupt_strip("a tile clip", signals);
                self.input.clip = tiles_in(&record).intersection(self.bins.screen());
            }
            Kind::ObjectListSet => {
                self.interrupt_strip("an object list entry", signals);
                self.list_latest(None, memory, signals);
                if self.open_list(command, memory, signals).is_some() {
                    for tile in tiles_in(&record).intersection(self.bins.screen()).iter() {
                        self.bins.append(tile, record[1], None, memory, signals);
                    }
                }
            }
            Kind::Reserved => {
                illegal(format!("a record begins with {:#010x}, which is no command", command.0), signals)
            }
        }
    }

    /// A bit for each word that matters in the record that begins with `command`, which also tells its length.
    fn used_words(&self, command: Command) -> u16 {
        let list = self.input.open.or(List::ALL.get(command.list_number()).copied());
        let (textured, offset) = (command.isp(0).textured(), command.isp(0).has_offset());
        1 | match command.kind() {
            Kind::Vertex => self.input.header.as_ref().map_or(0, Header::used_vertex_words),
            Kind::Header if list.is_some_and(List::holds_volumes) => 0b10,
            Kind::Header => {
                let material = if textured { 0b1100 } else { 0b0100 };
                let materials = if command.two_volumes() { material | material << 2 } else { material };
                command.face_colours().iter().fold(0b10 | materials, |used, first| used | 0xF << first)
            }
            Kind::SpriteHeader => 0b1_0110 | u16::from(textured) << 3 | u16::from(offset) << 5,
            Kind::TileClip => 0xF0,
            Kind::ObjectListSet => 0xF2,
            Kind::EndOfList | Kind::Reserved => 0,
        }
    }

    /// Reports `what` if it comes in the middle of a strip. Says whether vertices are waiting for more.
    fn interrupt_strip(&mut self, what: &str, signals: &mut Signals) -> bool {
        if self.input.in_strip {
            illegal(format!("{what} came before the last vertex of a strip"), signals);
        }
        !self.input.vertices.is_empty()
    }

    /// The open list. The first record of a list chooses it, and the numbers in later ones mean nothing.
    fn open_list(&mut self, command: Command, memory: &mut VideoMemory, signals: &mut Signals) -> Option<List> {
        let named = List::ALL.get(command.list_number()).copied();
        match (self.input.open, named) {
            (Some(open), Some(named)) if open != named => {
                signals.broken(Rule::TaSequence, format!("a header for {named} came before the end of {open}"));
            }
            (Some(_), _) => {}
            (None, None) => {
                illegal(format!("a header names list {}, and there are five", command.list_number()), signals)
            }
            (None, Some(list)) => {
                if std::mem::replace(&mut self.input.sent[list as usize], true) {
                    signals
                        .broken(Rule::TaSequence, format!("{list} was opened again, which throws away what it held"));
                }
                self.bins.open(list, memory, signals);
                self.ledger.set_end(&self.bins, list, None);
                self.input.open = named;
            }
        }
        self.input.open
    }

    fn end_list(&mut self, signals: &mut Signals) {
        let Some(list) = self.input.open.take() else {
            return signals
                .broken(Rule::TaSequence, "a list was ended without a header to open it, which raises no event");
        };
        if self.input.in_strip {
            illegal(format!("{list} ended before a vertex marked as the last of its strip"), signals);
            self.readiness = Readiness::Jammed;
        }
        (self.input.header, self.input.volume) = (None, Tiles::NONE);
        let end = signals.now + END_OF_LIST_TIME;
        self.ledger.set_end(&self.bins, list, Some(end));
        signals.interrupts.raise_at(end, list.end_event());
    }

    fn take_header(&mut self, command: Command, record: &Record, memory: &mut VideoMemory, signals: &mut Signals) {
        let Some(list) = self.open_list(command, memory, signals) else { return };
        if self.interrupt_strip("a header", signals) {
            return;
        }
        self.list_latest(Some(command.clip_mode()), memory, signals);
        let mut isp = command.isp(record[1]);
        let (shape, materials) = if list.holds_volumes() {
            (Shape::Volume, vec![0, 0])
        } else if command.kind() == Kind::SpriteHeader {
            isp.0 |= SHORT_UV;
            (Shape::Sprite { colours: [record[4], record[5]] }, record[2..4].to_vec())
        } else {
            for (face, &first) in self.faces.iter_mut().zip(command.face_colours()) {
                *face = format::pack_floats(&record[first..]);
            }
            self.input.strip_vertices = command.strip_vertices().unwrap_or(self.input.strip_vertices);
            let words = 2..if command.two_volumes() { 6 } else { 4 };
            let materials = words.map(|word| if word % 2 == 0 || isp.textured() { record[word] } else { 0 }).collect();
            (Shape::Strip(VertexFormat::of(command)), materials)
        };
        if isp.textured() && !list.holds_volumes() {
            let texture = |&[tsp, texture]: &[u32; 2]| Texture::new(Material { tsp, texture }, 0);
            if let Some(problem) = materials.as_chunks().0.iter().find_map(|words| texture(words).problem()) {
                signals.broken(Rule::IllegalTexture, problem);
            }
        }
        self.input.header = Some(Header { command, isp, materials, shape });
    }

    fn take_vertex(&mut self, command: Command, record: &Record, memory: &mut VideoMemory, signals: &mut Signals) {
        let input = &mut self.input;
        let Some(header) = &input.header else {
            return signals.broken(Rule::TaSequence, "a vertex came before any header of its list");
        };
        input.in_strip = !command.ends_strip();
        let known = input.vertices.len();
        match &header.shape {
            Shape::Strip(format) => input.vertices.push(format.convert(record, &self.faces)),
            Shape::Sprite { colours } => input.vertices.extend(format::sprite_corners(record, header.isp, *colours)),
            Shape::Volume => input.vertices.extend(format::corners(record)),
        }
        for (index, vertex) in input.vertices[known..].iter().enumerate() {
            check_position(vertex, index < 3, signals);
        }

        let count = input.vertices.len();
        let continues = input.in_strip && matches!(header.shape, Shape::Strip(_));
        if continues && count < input.strip_vertices {
            return;
        }
        match count {
            ..3 => illegal(format!("a strip ended after {count} vertices"), signals),
            _ => self.emit(memory, signals),
        }
        // The next object starts from this one's last edge, and faces the same way.
        let input = &mut self.input;
        match (continues, count) {
            (false, _) => input.vertices.clear(),
            (true, 3) => _ = input.vertices.swap_remove(usize::from(input.odd)),
            (true, _) => _ = input.vertices.drain(..count - 2),
        }
        input.odd = continues && count == 3 && !input.odd;
    }

    /// Stores the gathered vertices as one object, unless it is out of sight.
    fn emit(&mut self, memory: &mut VideoMemory, signals: &mut Signals) {
        self.list_latest(None, memory, signals);
        let Ta { input, bins, .. } = self;
        let (Some(header), Some(list)) = (&input.header, input.open) else { return };
        let (command, vertices) = (header.command, input.vertices.as_slice());
        if bins.block_bytes(list) == 0 {
            let detail = format!("a polygon was sent to {list}, for which TA_ALLOC_CTRL has no room");
            signals.broken(Rule::TaSequence, detail);
        }
        let mut bounds = Tiles::around(vertices);
        if list.holds_volumes() {
            // The triangle that closes a volume must reach every tile that has a part of it.
            input.volume = input.volume.union(bounds);
            if command.ends_volume() {
                bounds = std::mem::replace(&mut input.volume, Tiles::NONE);
            }
        }
        let reach = Reach { bounds: bounds.intersection(bins.screen()), clip: input.clip, mode: command.clip_mode() };
        if reach.is_out_of_sight() {
            return;
        }

        let (skip, shadowed, volumes) = match header.shape {
            Shape::Volume => (0, false, 1),
            Shape::Sprite { .. } => (header.isp.paint_words(), command.shadowed(), 1),
            Shape::Strip(_) => (header.isp.paint_words(), command.shadowed(), header.materials.len() / 2),
        };
        let isp = header.isp.0 | if reach.bounds.first == reach.bounds.last { IN_ONE_TILE } else { 0 };
        let body = vertices.iter().flat_map(|vertex| &vertex[..3 + skip as usize * volumes]);
        let words = [isp].into_iter().chain(header.materials.iter().chain(body).copied());
        let Some(extent) = bins.store(words, memory, signals) else { return };

        let pointer = u32::from(shadowed) << 24 | skip << 21 | bins.pointer_to(extent.start);
        let form = match (&header.shape, vertices.len()) {
            (Shape::Sprite { .. }, _) => Form::Array(QUAD_ARRAY, extent),
            (_, 3) => Form::Array(TRIANGLE_ARRAY, extent),
            _ => Form::Strip(std::array::from_fn(|first| {
                vertices.get(first..first + 3).map_or(Tiles::NONE, Tiles::around)
            })),
        };
        input.latest = Some(Object { pointer, form, reach });
    }

    /// Enters the latest object in its tiles' lists. The hardware does that late, when it has already taken the
    /// `clip_mode` of a header that follows.
    fn list_latest(&mut self, clip_mode: Option<ClipMode>, memory: &mut VideoMemory, signals: &mut Signals) {
        let Some(mut object) = self.input.latest.take() else { return };
        if let Some(mode) = clip_mode.filter(|&mode| mode != object.reach.mode) {
            let meant = object.reach;
            object.reach.mode = mode;
            if !object.reach.tiles().eq(meant.tiles()) {
                let detail = "a header changed the tile clip mode, which a console applies to the polygon before it too: \
                              repeat that polygon's header first";
                signals.broken(Rule::TaSequence, detail);
            }
        }
        object.enter(&mut self.bins, memory, signals);
    }
}

fn tiles_in(record: &Record) -> Tiles {
    let corner = |first: usize| [(record[first] & 0x3F) as i32, (record[first + 1] & 0xF) as i32];
    Tiles { first: corner(4), last: corner(6) }
}

fn illegal(detail: String, signals: &mut Signals) {
    signals.interrupts.fault(Fault::IllegalParameter);
    signals.broken(Rule::TaSequence, detail);
}

fn check_position(vertex: &Stored, has_depth: bool, signals: &mut Signals) {
    let [x, y, z] = [vertex[0], vertex[1], vertex[2]].map(f32::from_bits);
    if !(x.is_finite() && y.is_finite() && (!has_depth || z.is_finite() && z > 0.0)) {
        signals.broken(Rule::VertexDepth, format!("a vertex has x = {x}, y = {y} and 1/w = {z}"));
    }
}
