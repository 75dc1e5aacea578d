//! Loads one level after another in the background: a texture, an effect and a map.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;

use dc_aica::{Aica, Effect, Sound};
use dc_gdrom::{Buffer, Load};
use dc_hal::dma::Channel;
use dc_pvr::{Gpu, Image, Texture};
use fastrand::Rng;

use crate::disc::Disc;
use crate::signs::{Sign, Signs};

const FILES: [&str; 3] = ["floor.dctex", "hit.dcsnd", "map.txt"];
const FLOORS: [&str; 3] = ["f80000", "00fc00", "0000f8"];
const MAPS: [&[u8]; 3] = [
    include_bytes!("../../assets/1/map.txt"),
    include_bytes!("../../assets/2/map.txt"),
    include_bytes!("../../assets/3/map.txt"),
];

pub struct Level {
    pub floor: Texture,
    pub floor_color: &'static str,
    pub hit: Sound,
}

enum Progress {
    Resting(u32),
    Reading(Box<[Load; 3]>),
    Uploading(Texture, dc_aica::Upload),
}

pub struct Loader {
    /// Each level's files, as read before the first fault.
    originals: [[Vec<u8>; 3]; 3],
    number: usize,
    progress: Progress,
    channel: Option<Channel>,
    random: Rng,
}

fn paths(number: usize) -> [alloc::string::String; 3] {
    FILES.map(|name| format!("{}/{name}", number + 1))
}

impl Loader {
    pub fn new(disc: &Disc, channel: Channel, random: Rng) -> Self {
        let originals = core::array::from_fn(|number| paths(number).map(|path| disc.files.read(&path).unwrap()));
        Self { originals, number: 0, progress: Progress::Resting(0), channel: Some(channel), random }
    }

    pub fn cancel(&mut self) {
        self.progress = Progress::Resting(0);
    }

    /// Gives a level when it is ready. One that fails is given up for another.
    pub fn step(&mut self, gpu: &mut Gpu, aica: &mut Aica, disc: &mut Disc, signs: &mut Signs) -> Option<Level> {
        let is_ready = match &mut self.progress {
            Progress::Resting(frames) => {
                *frames = frames.saturating_sub(1);
                *frames == 0 && disc.is_mounted()
            }
            Progress::Reading(_) | Progress::Uploading(..) if self.random.u8(..200) == 0 => {
                signs.note(Sign::LoadCancelled);
                self.cancel();
                false
            }
            Progress::Reading(loads) => loads.each_mut().map(Load::is_done) == [true; 3],
            Progress::Uploading(_, upload) => upload.is_done(),
        };
        if !is_ready {
            return None;
        }
        let (floor, hit) = match core::mem::replace(&mut self.progress, Progress::Resting(self.random.u32(30..150))) {
            Progress::Resting(_) => {
                self.number = self.random.usize(..FLOORS.len());
                self.progress = Progress::Reading(paths(self.number).map(|path| disc.files.start_load(&path)).into());
                return None;
            }
            Progress::Reading(loads) => {
                let [floor, hit, map] = loads.map(|load| disc.check(load.wait(), signs));
                self.unpack([floor?, hit?, map?], gpu, aica, signs)?
            }
            Progress::Uploading(floor, upload) => (floor, signs.sound(upload.wait())?.0),
        };
        Some(Level { floor, floor_color: FLOORS[self.number], hit })
    }

    /// Sends the files on by processor, or by three kinds of DMA at once.
    fn unpack(
        &mut self,
        files: [Buffer; 3],
        gpu: &mut Gpu,
        aica: &mut Aica,
        signs: &mut Signs,
    ) -> Option<(Texture, Sound)> {
        let is_right = files.iter().zip(&self.originals[self.number]).all(|(read, original)| **read == **original);
        assert!(is_right, "level {} was read wrongly", self.number + 1);
        let [floor, hit, map] = files;
        if self.random.bool() {
            let floor = gpu.load_texture(&Image::parse(&floor).unwrap()).unwrap();
            return Some((floor, signs.sound(aica.load(&Effect::parse(&hit).unwrap()))?));
        }
        let hit = signs.sound(aica.start_load(hit).map_err(|(error, _)| error))?;
        let (floor, copy) = (gpu.start_load(floor).unwrap(), Buffer::new(map.len()).unwrap());
        let copied = self.channel.take().unwrap().start_copy(map, copy).wait();
        assert!(copied.result.is_ok() && *copied.destination == *MAPS[self.number], "the map was copied wrongly");
        (self.channel, self.progress) = (Some(copied.channel), Progress::Uploading(floor.wait().unwrap().0, hit));
        None
    }
}
