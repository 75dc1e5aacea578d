//! TrueType and OpenType fonts, drawn at one size.

use std::collections::{BTreeMap, BTreeSet};

use ab_glyph_rasterizer::{Point, Rasterizer, point};
use ttf_parser::gpos::{PairAdjustment, PositioningSubtable};
use ttf_parser::{GlyphId, OutlineBuilder, Tag};

use super::{Characters, Face, Shape, ink};
use crate::Facts;
use crate::picture::Picture;
use crate::picture::reader::{CUT_SHORT, Parsed};

type Font<'a> = ttf_parser::Face<'a>;

pub(super) fn is_outline(file: &[u8]) -> bool {
    [b"\0\x01\0\0", b"OTTO", b"true", b"ttcf"].iter().any(|signature| file.starts_with(*signature))
}

fn parse(file: &[u8]) -> Parsed<Font<'_>> {
    let font = Font::parse(file, 0).map_err(|cause| format!("the font is damaged or cut short ({cause})"))?;
    // The parser would carry on without such tables.
    let mut tables = font.raw_face().table_records.into_iter();
    if tables.any(|table| u64::from(table.offset) + u64::from(table.length) > file.len() as u64) {
        return Err(CUT_SHORT.into());
    }
    Ok(font)
}

/// Tries every character, as a damaged table can claim ranges that take minutes to list.
fn glyphs(font: &Font, is_wanted: impl Fn(char) -> bool) -> BTreeMap<char, GlyphId> {
    let glyph = |character| Some((character, font.glyph_index(character).filter(|glyph| glyph.0 != 0)?));
    let has_wide_table = font.tables().cmap.is_some_and(|cmap| {
        cmap.subtables.into_iter().any(|table| matches!(table.format, ttf_parser::cmap::Format::SegmentedCoverage(_)))
    });
    ('\0'..=if has_wide_table { '\u{3FFFF}' } else { '\u{FFFF}' }).filter(|&c| is_wanted(c)).filter_map(glyph).collect()
}

pub(super) fn facts(file: &[u8]) -> Parsed<Facts> {
    let font = parse(file)?;
    Ok(Facts::new("font", if font.tables().cff.is_some() { "otf" } else { "ttf" })
        .with("glyphs", glyphs(&font, |_| true).len())
        .with("units_per_em", font.units_per_em()))
}

/// `size` is the pixels in an em.
pub(super) fn draw(file: &[u8], size: f32, characters: &Characters) -> Parsed<Face> {
    let font = parse(file)?;
    let mut glyphs = glyphs(&font, |character| characters.draws(character));
    if glyphs.is_empty() || font.tables().glyf.is_none() && font.tables().cff.is_none() {
        return Err("it has no outlines for any of the characters; choose another font or other `characters`".into());
    }
    glyphs.entry(char::REPLACEMENT_CHARACTER).or_insert(GlyphId(0));
    let scale = size / f32::from(font.units_per_em());
    // In place of hinting, the top of the small letters is moved to a whole pixel, which keeps it sharp.
    let x_height =
        font.glyph_index('x').and_then(|x| font.glyph_bounding_box(x)).map_or(0.0, |b| f32::from(b.y_max) * scale);
    let rise = if x_height >= 4.0 { scale * x_height.round() / x_height } else { scale };
    let [ascent, descent, gap] =
        [font.ascender(), font.descender(), font.line_gap()].map(|units| f32::from(units) * scale);
    let baseline = ascent.round().clamp(0.0, 4096.0);
    let line_height = (baseline + (gap - descent).round()).max(1.0) as u16;
    let mut face = Face { line_height, baseline: baseline as u16, ..Face::default() };
    for (&character, &glyph) in &glyphs {
        let mut path = Path { scale: [scale, -rise], ..Path::default() };
        font.outline_glyph(glyph, &mut path);
        if glyph.0 == 0 && path.curves.is_empty() {
            continue;
        }
        let (corner, picture) = path.fill(&mut face)?;
        let advance = (f32::from(font.glyph_hor_advance(glyph).unwrap_or(0)) * scale).round() as i16;
        face.shapes.push(Shape {
            character,
            picture,
            offset: [corner.x as i16, (corner.y + baseline) as i16],
            advance,
        });
    }
    face.kerning = kerning(&font, &glyphs, scale);
    Ok(face)
}

/// The pairs of OpenType's `kern` feature, or else of the older table of that name.
fn kerning(font: &Font, glyphs: &BTreeMap<char, GlyphId>, scale: f32) -> Vec<(char, char, i16)> {
    let mut tables: Vec<PairAdjustment> = Vec::new();
    if let Some(gpos) = font.tables().gpos {
        let features = gpos.features.into_iter().filter(|feature| feature.tag == Tag::from_bytes(b"kern"));
        let lookups: BTreeSet<u16> = features.flat_map(|feature| feature.lookup_indices).collect();
        for lookup in lookups.into_iter().filter_map(|index| gpos.lookups.get(index)) {
            for table in lookup.subtables.into_iter::<PositioningSubtable>() {
                if let PositioningSubtable::Pair(table) = table {
                    tables.push(table);
                }
            }
        }
    }
    let old = font.tables().kern.filter(|_| tables.is_empty()).into_iter().flat_map(|kern| kern.subtables);
    let old: Vec<_> =
        old.filter(|table| table.horizontal && !table.variable && !table.has_cross_stream).take(16).collect();
    let mut pairs = Vec::new();
    for (&first, &left) in glyphs {
        let covering: Vec<_> = tables.iter().filter_map(|table| Some((table, table.coverage().get(left)?))).collect();
        for (&second, &right) in glyphs.iter().take_while(|_| !covering.is_empty() || !old.is_empty()) {
            let adjust = |&(table, index): &(&PairAdjustment, u16)| match table {
                PairAdjustment::Format1 { sets, .. } => Some(sets.get(index)?.get(right)?.0.x_advance),
                PairAdjustment::Format2 { classes, matrix, .. } => {
                    Some(matrix.get((classes.0.get(left), classes.1.get(right)))?.0.x_advance)
                        .filter(|&units| units != 0)
                }
            };
            let units = covering
                .iter()
                .find_map(adjust)
                .or_else(|| old.iter().find_map(|table| table.glyphs_kerning(left, right)));
            let amount = (f32::from(units.unwrap_or(0)) * scale).round() as i16;
            pairs.extend((amount != 0).then_some((first, second, amount)));
        }
    }
    pairs
}

/// An outline in pixels, with y downwards.
#[derive(Default)]
struct Path {
    scale: [f32; 2],
    start: Point,
    pen: Point,
    /// Two, three or four points each.
    curves: Vec<Vec<Point>>,
}

impl Path {
    fn add(&mut self, points: &[[f32; 2]]) {
        let scaled = points.iter().map(|&[x, y]| point(x * self.scale[0], y * self.scale[1]));
        let curve: Vec<Point> = [self.pen].into_iter().chain(scaled).collect();
        self.pen = curve[points.len()];
        self.curves.push(curve);
    }

    /// The picture, and its corner.
    fn fill(&self, face: &mut Face) -> Parsed<(Point, Picture)> {
        if self.curves.is_empty() {
            return Ok(Default::default());
        }
        let extreme = |pick: fn(f32, f32) -> f32| {
            self.curves.iter().flatten().fold(self.pen, |most, each| point(pick(most.x, each.x), pick(most.y, each.y)))
        };
        // A spare pixel all round absorbs rounding.
        let (min, max) = (extreme(f32::min), extreme(f32::max));
        let corner = point(min.x.floor() - 1.0, min.y.floor() - 1.0);
        let [width, height] = [max.x - corner.x, max.y - corner.y].map(|side| (side.ceil() + 1.0) as u32);
        face.reserve(width, height)?;
        let mut rasterizer = Rasterizer::new(width as usize, height as usize);
        for curve in &self.curves {
            let at = |index: usize| point(curve[index].x - corner.x, curve[index].y - corner.y);
            match curve.len() {
                2 => rasterizer.draw_line(at(0), at(1)),
                3 => rasterizer.draw_quad(at(0), at(1), at(2)),
                _ => rasterizer.draw_cubic(at(0), at(1), at(2), at(3)),
            }
        }
        let mut pixels = Vec::new();
        rasterizer.for_each_pixel(|_, coverage| pixels.push(ink((coverage * 255.0 + 0.5) as u8)));
        Ok((corner, Picture::new(width, height, pixels)))
    }
}

impl OutlineBuilder for Path {
    fn move_to(&mut self, x: f32, y: f32) {
        self.start = point(x * self.scale[0], y * self.scale[1]);
        self.pen = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add(&[[x, y]]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.add(&[[x1, y1], [x, y]]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.add(&[[x1, y1], [x2, y2], [x, y]]);
    }

    fn close(&mut self) {
        self.curves.push(vec![self.pen, self.start]);
        self.pen = self.start;
    }
}
