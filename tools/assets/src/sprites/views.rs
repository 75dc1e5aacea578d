//! Animations, from the names of the sprites and from the setting `views`.

use std::collections::{BTreeMap, HashMap, HashSet};

use dc_catalog::text::{fold, suggest};
use dc_formats::sprites::Frame;
use serde_json::{Map, Value};

use super::Entry;
use crate::picture::reader::Parsed;
use crate::{Options, Result};

pub(super) struct Loop {
    pub name: String,
    pub continues: bool,
    pub frames: Vec<Frame>,
}

/// The loops of each view. One in the settings replaces one of the same name from the sprites.
pub(super) fn read(options: &Options, entries: &[Entry]) -> Result<BTreeMap<String, Vec<Loop>>> {
    let delay = options.integer("frame-delay", 1..=u16::MAX.into())?.map_or(100, |delay| delay as u16);
    let mut views = from_names(entries, delay);
    let sprites = Sprites {
        by_name: entries
            .iter()
            .filter(|entry| !entry.name.is_empty())
            .map(|entry| (fold(&entry.name), entry.number))
            .collect(),
        numbers: entries.iter().map(|entry| entry.number).collect(),
    };
    for (name, view) in options.get("views", "a table of views by name", Value::as_object)?.into_iter().flatten() {
        let loops = view.as_array().map_or(std::slice::from_ref(view), Vec::as_slice);
        let loops = loops.iter().map(|value| sprites.read_loop(value, delay)).collect::<Parsed<_>>();
        views.insert(name.clone(), loops.map_err(|cause| options.error("views", format!("in {name:?}, {cause}")))?);
    }
    Ok(views)
}

/// `spin 1` and `spin/1` are frames of the view `spin`; `walk/left 1` and `walk/left/1`, of its loop `left`.
fn from_names(entries: &[Entry], delay: u16) -> BTreeMap<String, Vec<Loop>> {
    let mut views: BTreeMap<String, Vec<Loop>> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| entry.name.ends_with(|c: char| c.is_ascii_digit())) {
        let series =
            entry.name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches([' ', '_', '-', '.', '/']);
        if series.is_empty() {
            continue;
        }
        let (view, name) = series.split_once('/').unwrap_or((series, ""));
        let (loops, frame) = (views.entry(view.to_owned()).or_default(), Frame::new(entry.number, delay));
        match loops.iter_mut().rfind(|each| each.name == name) {
            Some(each) => each.frames.push(frame),
            None => loops.push(Loop { name: name.to_owned(), continues: false, frames: vec![frame] }),
        }
    }
    views
}

/// A table whose keys are all known.
struct Table<'a>(&'a Map<String, Value>);

impl<'a> Table<'a> {
    fn new(map: &'a Map<String, Value>, keys: &[&str]) -> Parsed<Self> {
        match map.keys().find(|key| !keys.contains(&key.as_str())) {
            Some(key) => Err(format!("there is no key `{key}`; {}", suggest(key, keys.iter().copied()))),
            None => Ok(Self(map)),
        }
    }

    fn get<T>(&self, key: &str, expected: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Parsed<Option<T>> {
        self.0
            .get(key)
            .map(|value| read(value).ok_or_else(|| format!("`{key}` is {value}, and must be {expected}")))
            .transpose()
    }

    fn flag(&self, key: &str) -> Parsed<Option<bool>> {
        self.get(key, "true or false", Value::as_bool)
    }

    fn delay(&self) -> Parsed<Option<u16>> {
        let read = |value: &Value| u16::try_from(value.as_u64()?).ok().filter(|&delay| delay > 0);
        self.get("delay", "from 1 to 65535 milliseconds", read)
    }
}

struct Sprites {
    by_name: HashMap<String, u32>,
    numbers: HashSet<u32>,
}

impl Sprites {
    fn find(&self, value: &Value) -> Parsed<u32> {
        let by_number = value.as_u64().and_then(|number| self.numbers.get(&number.try_into().ok()?));
        let found = by_number.or_else(|| self.by_name.get(&fold(value.as_str()?)));
        found
            .copied()
            .ok_or_else(|| format!("there is no sprite {value}; give its number, or its path without the extension"))
    }

    fn read_loop(&self, value: &Value, delay: u16) -> Parsed<Loop> {
        let map = value.as_object().ok_or_else(|| format!("{value} must be a loop, such as {{ frames = [1, 2] }}"))?;
        let table = Table::new(map, &["name", "frames", "delay", "flip", "continues"])?;
        let frames = table.get("frames", "a list", Value::as_array)?.filter(|frames| !frames.is_empty());
        let usual = Frame::new(0, table.delay()?.unwrap_or(delay)).with_flip(table.flag("flip")?.unwrap_or(false));
        let frames = frames.ok_or("a loop needs some `frames`")?.iter().map(|frame| self.read_frame(frame, usual));
        Ok(Loop {
            name: table.get("name", "text in quotes", Value::as_str)?.unwrap_or_default().to_owned(),
            continues: table.flag("continues")?.unwrap_or(false),
            frames: frames.collect::<Parsed<_>>()?,
        })
    }

    fn read_frame(&self, value: &Value, mut frame: Frame) -> Parsed<Frame> {
        let Some(map) = value.as_object() else {
            frame.sprite = self.find(value)?;
            return Ok(frame);
        };
        let table = Table::new(map, &["sprite", "delay", "flip", "offset", "event"])?;
        let offset = |value: &Value| serde_json::from_value(value.clone()).ok();
        frame.sprite = self.find(map.get("sprite").ok_or("a frame needs a `sprite`")?)?;
        frame.delay = table.delay()?.unwrap_or(frame.delay);
        frame.offset = table.get("offset", "two whole numbers in brackets", offset)?.unwrap_or_default();
        frame.event = table.get("event", "a whole number", |value| u32::try_from(value.as_u64()?).ok())?.unwrap_or(0);
        Ok(frame.with_flip(table.flag("flip")?.unwrap_or(frame.is_flipped())))
    }
}
