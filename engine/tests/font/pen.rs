//! Reads `strokes.txt`, and inks its characters.

use std::collections::BTreeMap;

type Point = [f32; 2];

/// Two lines of an interlaced picture at the default size, which does not flicker.
const RADIUS: f32 = 1.6;
const DOT_RADIUS: f32 = 2.1;
const CURVE_PIECES: u8 = 10;
/// How far a quarter turn's handles reach. A circle's reach 0.55; more is squarer, and leaves more room inside.
const FULLNESS: f32 = 0.59;
const ACCENT_RADIUS: f32 = 1.35;
/// Where accents are drawn to sit: on a small letter.
const SMALL_HEIGHT: f32 = 12.0;

#[derive(Clone)]
struct Stroke {
    points: Vec<Point>,
    radius: f32,
    is_filled: bool,
}

impl Stroke {
    fn coverage(&self, [x, y]: Point) -> f32 {
        let (mut nearest, mut is_inside) = (f32::MAX, false);
        let mut from = self.points[0];
        for &to in &self.points {
            let ([along_x, along_y], [x, y]) = ([to[0] - from[0], to[1] - from[1]], [x - from[0], y - from[1]]);
            let share = ((x * along_x + y * along_y) / (along_x * along_x + along_y * along_y + 1e-9)).clamp(0.0, 1.0);
            let (across, up) = (x - share * along_x, y - share * along_y);
            nearest = nearest.min((across * across + up * up).sqrt());
            is_inside ^= (y < 0.0) != (y < along_y) && x < along_x * y / along_y;
            from = to;
        }
        if self.is_filled && is_inside { 1.0 } else { (self.radius + 0.5 - nearest).clamp(0.0, 1.0) }
    }

    fn moved(&self, scale: f32, by: Point) -> Self {
        let points = self.points.iter().map(|point| [0, 1].map(|axis| point[axis] * scale + by[axis])).collect();
        Self { points, radius: self.radius * scale.abs().sqrt(), ..*self }
    }

    fn curve(&mut self, first: Point, second: Point, to: Point) {
        let from = self.last();
        self.points.extend((1..=CURVE_PIECES).map(|piece| {
            let share = f32::from(piece) / f32::from(CURVE_PIECES);
            let [a, b, c] = [[from, first], [first, second], [second, to]].map(|[a, b]| mix(a, b, share));
            mix(mix(a, b, share), mix(b, c, share), share)
        }));
    }

    fn turn(&mut self, corner: Point, reach: f32, to: Point) {
        self.curve(mix(self.last(), corner, reach), mix(to, corner, reach), to);
    }

    fn last(&self) -> Point {
        self.points[self.points.len() - 1]
    }
}

#[derive(Clone, Default)]
pub struct Shape(Vec<Stroke>);

impl Shape {
    /// How much ink a pixel with this centre has, from 0 to 1.
    pub fn coverage(&self, point: Point) -> f32 {
        self.0.iter().map(|stroke| stroke.coverage(point)).fold(0.0, f32::max)
    }

    /// The least and the greatest that the pen's centre reaches along an axis.
    pub fn extent(&self, axis: usize) -> [f32; 2] {
        let all = self.0.iter().flat_map(|stroke| &stroke.points).map(|point| point[axis]);
        [all.clone().fold(f32::MAX, f32::min), all.fold(f32::MIN, f32::max)]
    }

    fn center(&self) -> f32 {
        self.extent(0).iter().sum::<f32>() / 2.0
    }
}

pub fn read(text: &str) -> BTreeMap<char, Shape> {
    let mut shapes = BTreeMap::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let (name, words) = line.split_once(' ').unwrap();
        let code = name.strip_prefix("U+").map(|code| char::from(u8::from_str_radix(code, 16).unwrap()));
        let shape = read_shape(words, &shapes);
        shapes.insert(code.unwrap_or_else(|| name.parse().unwrap()), shape);
    }
    shapes
}

fn read_shape(words: &str, earlier: &BTreeMap<char, Shape>) -> Shape {
    let (mut shape, mut is_down, mut words) = (Shape::default(), false, words.split(' '));
    while let Some(word) = words.next() {
        let (sign, rest) = word.split_at(1);
        match (sign, shape.0.last_mut().filter(|_| is_down)) {
            ("|", _) => is_down = false,
            ("f", _) => shape.0.last_mut().unwrap().is_filled = true,
            ("@", _) => {
                let mut parts = rest.split(':');
                let part: &Shape = &earlier[&parts.next().unwrap().parse().unwrap()];
                let [scale, x, y] = [1.0, 0.0, 0.0].map(|default| parts.next().map_or(default, |n| n.parse().unwrap()));
                shape.0.extend(part.0.iter().map(|stroke| stroke.moved(scale, [x, y])));
            }
            ("^", _) => {
                let accent = &earlier[&rest.parse().unwrap()];
                let by = [shape.center() - accent.center(), shape.extent(1)[1] - SMALL_HEIGHT - 0.5];
                let thinner = |stroke: Stroke| Stroke { radius: stroke.radius * ACCENT_RADIUS / RADIUS, ..stroke };
                shape.0.extend(accent.0.iter().map(|stroke| thinner(stroke.moved(1.0, by))));
            }
            ("h", Some(stroke)) => stroke.turn([point(rest)[0], stroke.last()[1]], FULLNESS, point(rest)),
            ("v", Some(stroke)) => stroke.turn([stroke.last()[0], point(rest)[1]], FULLNESS, point(rest)),
            ("c", Some(stroke)) => stroke.turn(point(rest), 2.0 / 3.0, point(words.next().unwrap())),
            (_, Some(stroke)) => stroke.points.push(point(word)),
            (_, None) => {
                is_down = true;
                let is_dot = matches!(words.clone().next(), None | Some("|"));
                let radius = if is_dot { DOT_RADIUS } else { RADIUS };
                shape.0.push(Stroke { points: vec![point(word)], radius, is_filled: false });
            }
        }
    }
    shape
}

fn point(word: &str) -> Point {
    let (x, y) = word.split_once(',').unwrap();
    [x.parse().unwrap(), y.parse().unwrap()]
}

fn mix(from: Point, to: Point, share: f32) -> Point {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}
