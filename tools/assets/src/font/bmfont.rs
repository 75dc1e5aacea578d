//! AngelCode BMFont descriptions, as text, XML or binary.

use std::collections::BTreeMap;

use dc_catalog::text;

use crate::picture::reader::{CUT_SHORT, Parsed, Reader};
use crate::{Facts, Job, Result};

// The manual numbers bits without saying from which end, so both are taken. Each one's mirror image is reserved.
const UNICODE_BITS: u8 = 0x42;
const PACKED_BITS: u8 = 0x81;

#[derive(Default)]
pub(super) struct BmFont {
    encoding: &'static str,
    pub is_unicode: bool,
    /// Whether its codes are in a code page other than Windows-1252.
    pub is_foreign: bool,
    /// Whether each channel of a page holds different glyphs.
    pub is_packed: bool,
    pub line_height: u16,
    pub base: u16,
    page_size: [u16; 2],
    pub pages: BTreeMap<u8, String>,
    pub chars: Vec<Char>,
    pub kernings: Vec<(u32, u32, i16)>,
    /// How many characters and kerned pairs it says it has.
    counts: [usize; 2],
}

pub(super) struct Char {
    /// All ones for the glyph that stands in for missing characters.
    pub id: u32,
    pub corner: [u16; 2],
    pub size: [u16; 2],
    pub offset: [i16; 2],
    pub advance: i16,
    pub page: u8,
    /// 1, 2, 4 and 8 are blue, green, red and alpha.
    pub channels: u8,
}

/// The attributes of a line or an element.
struct Attributes<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Attributes<'a> {
    fn of_line(mut rest: &'a str) -> Self {
        let mut pairs = Vec::new();
        while let Some((key, value)) = rest.split_once('=') {
            let value = value.trim_start();
            let (value, after) = match value.strip_prefix('"') {
                // Some programs add `letter="""`.
                Some(quoted) if quoted.starts_with("\"\"") => ("\"", &quoted[2..]),
                Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
                None => value.split_once(char::is_whitespace).unwrap_or((value, "")),
            };
            pairs.push((key.trim(), value));
            rest = after;
        }
        Self(pairs)
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| *value)
    }

    /// Fractions, which some programs write, are rounded.
    fn optional<T: TryFrom<i64>>(&self, key: &str) -> Parsed<Option<T>> {
        let read = |text: &str| {
            let number = text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
            let number = number.and_then(|number| T::try_from(number.round() as i64).ok());
            number.ok_or_else(|| format!("`{key}` is {text:?}, which is not a number that it can be"))
        };
        self.text(key).map(read).transpose()
    }

    fn number<T: TryFrom<i64>>(&self, key: &str) -> Parsed<T> {
        self.optional(key)?.ok_or_else(|| format!("`{key}` is missing; export the font again"))
    }

    fn id(&self, key: &str) -> Parsed<u32> {
        Ok(u32::try_from(self.number::<i64>(key)?).unwrap_or(u32::MAX))
    }
}

impl BmFont {
    pub fn parse(job: &Job, file: &[u8]) -> Result<Self> {
        let mut font = Self::default();
        if let Some(blocks) = file.strip_prefix(b"BMF") {
            font.encoding = "binary";
            font.read_binary(Reader(blocks)).map_err(|cause| job.error(cause))?;
        } else {
            let text = text::decode(file);
            if text.trim_start().starts_with('<') { font.read_xml(job, &text) } else { font.read_text(job, &text) }?;
        }
        if font.line_height == 0 || font.chars.is_empty() {
            return Err(job.error("not a whole BMFont, TrueType, OpenType or WFN font; export it again as one"));
        }
        // Hiero's counts can be one out.
        if font.chars.len() + 1 < font.counts[0] || font.kernings.len() + 1 < font.counts[1] {
            return Err(job
                .error("it has fewer characters or kerned pairs than it counts, so it is cut short; export it again"));
        }
        Ok(font)
    }

    fn read_text(&mut self, job: &Job, text: &str) -> Result<()> {
        self.encoding = "text";
        for (number, line) in (1..).zip(text.lines()) {
            let (tag, rest) = line.trim().split_once(char::is_whitespace).unwrap_or_default();
            self.add(tag, &Attributes::of_line(rest)).map_err(|cause| job.error_at(number, cause))?;
        }
        Ok(())
    }

    fn read_xml(&mut self, job: &Job, text: &str) -> Result<()> {
        const MAX_DEPTH: usize = 32;
        self.encoding = "xml";
        // The parser recurses, and a font has only a few elements that hold others.
        let nest = |depth: &mut usize, tag: &str| {
            let is_opening = tag.starts_with(char::is_alphabetic) && !tag.contains("/>");
            *depth = (*depth + usize::from(is_opening)).saturating_sub(tag.starts_with('/').into());
            Some(*depth)
        };
        if text.split('<').scan(0, nest).any(|depth| depth > MAX_DEPTH) {
            return Err(job.error("its elements are nested too deeply to be a font; export it again"));
        }
        let start = text.len() - text.trim_start().len();
        let skipped = text[..start].matches('\n').count();
        let damaged = |cause: roxmltree::Error| {
            job.error_at(skipped + cause.pos().row as usize, format!("the XML is damaged or cut short ({cause})"))
        };
        let document = roxmltree::Document::parse(&text[start..]).map_err(damaged)?;
        for node in document.descendants().filter(roxmltree::Node::is_element) {
            let attributes = Attributes(node.attributes().map(|each| (each.name(), each.value())).collect());
            let line = || skipped + document.text_pos_at(node.range().start).row as usize;
            self.add(node.tag_name().name(), &attributes).map_err(|cause| job.error_at(line(), cause))?;
        }
        Ok(())
    }

    fn add(&mut self, tag: &str, values: &Attributes) -> Parsed<()> {
        match &*tag.to_ascii_lowercase() {
            "info" => {
                self.is_unicode = values.text("unicode") == Some("1");
                let charset = values.text("charset").unwrap_or_default();
                let is_named = |name: &str| charset.eq_ignore_ascii_case(name);
                // Some programs list the characters here.
                let is_code_page =
                    (3..12).contains(&charset.len()) && charset.bytes().all(|byte| byte.is_ascii_uppercase());
                self.is_foreign = !self.is_unicode && is_code_page && !is_named("ANSI") && !is_named("DEFAULT");
            }
            "common" => {
                (self.line_height, self.base) = (values.number("lineHeight")?, values.number("base")?);
                self.page_size = [values.optional("scaleW")?.unwrap_or(0), values.optional("scaleH")?.unwrap_or(0)];
                self.is_packed = values.text("packed") == Some("1");
            }
            "page" => {
                _ = self.pages.insert(values.number("id")?, values.text("file").ok_or("`file` is missing")?.into())
            }
            "chars" => self.counts[0] = values.optional("count")?.unwrap_or(0),
            "kernings" => self.counts[1] = values.optional::<i32>("count")?.unwrap_or(0).max(0) as usize,
            "char" => self.chars.push(Char {
                id: values.id("id")?,
                corner: [values.number("x")?, values.number("y")?],
                size: [values.number("width")?, values.number("height")?],
                offset: [values.number("xoffset")?, values.number("yoffset")?],
                advance: values.number("xadvance")?,
                page: values.optional("page")?.unwrap_or(0),
                channels: values.optional("chnl")?.unwrap_or(15),
            }),
            "kerning" => self.kernings.push((values.id("first")?, values.id("second")?, values.number("amount")?)),
            _ => {}
        }
        Ok(())
    }

    fn read_binary(&mut self, mut blocks: Reader) -> Parsed<()> {
        let version = blocks.u8()?;
        if version != 3 {
            return Err(format!("binary BMFont files of version {version} are not read, only 3; export it as text"));
        }
        while !blocks.0.is_empty() {
            let (kind, len) = (blocks.u8()?, blocks.u32()?);
            let mut block = Reader(blocks.take(len as usize)?);
            match kind {
                1 => {
                    let [_, _, flags, charset] = block.array()?;
                    self.is_unicode = flags & UNICODE_BITS != 0;
                    self.is_foreign = !self.is_unicode && charset > 1;
                }
                2 => {
                    (self.line_height, self.base, self.page_size) =
                        (block.u16()?, block.u16()?, [block.u16()?, block.u16()?]);
                    let [_, _, flags] = block.array()?;
                    self.is_packed = flags & PACKED_BITS != 0;
                }
                3 => {
                    let names = block.0.split(|&byte| byte == 0).filter(|name| !name.is_empty());
                    self.pages.extend((0..=u8::MAX).zip(names.map(text::decode)));
                }
                4 => {
                    while !block.0.is_empty() {
                        self.chars.push(Char {
                            id: block.u32()?,
                            corner: [block.u16()?, block.u16()?],
                            size: [block.u16()?, block.u16()?],
                            offset: [block.u16()? as i16, block.u16()? as i16],
                            advance: block.u16()? as i16,
                            page: block.u8()?,
                            channels: block.u8()?,
                        });
                    }
                }
                5 => {
                    while !block.0.is_empty() {
                        self.kernings.push((block.u32()?, block.u32()?, block.u16()? as i16));
                    }
                }
                _ => return Err(CUT_SHORT.into()),
            }
        }
        Ok(())
    }

    pub fn facts(&self) -> Facts {
        let metrics =
            |a: &Char| a.corner.into_iter().chain(a.size).map(i32::from).chain([a.advance.into()]).collect::<Vec<_>>();
        Facts::new("font", "bmfont")
            .with("encoding", self.encoding)
            .with("glyphs", self.chars.len())
            .with("kernings", self.kernings.len())
            .with("pages", self.pages.len())
            .with("width", self.page_size[0])
            .with("height", self.page_size[1])
            .with("line_height", self.line_height)
            .with("base", self.base)
            .with("letter_a", self.chars.iter().find(|each| each.id == u32::from('A')).map(metrics))
    }
}
