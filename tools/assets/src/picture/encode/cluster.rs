//! Chooses a few points to stand for many, with the least squared error: k-means, for palettes and codebooks.
//!
//! The groups start from repeated halving along each one's longest axis, which is already close to good, so a few
//! rounds of Lloyd's refinement are enough. Nothing is random: the same picture always gives the same texture.

use std::collections::HashMap;

/// Rounds in which the centres move freely, and then rounds in which they keep to what the format can store.
const FREE_ROUNDS: usize = 7;
const SNAPPED_ROUNDS: usize = 2;
/// A free centre moves this many times the way to its group's mean. Overshooting gets there in fewer rounds.
const OVERSHOOT: f32 = 1.8;
/// How many of its centre's neighbours a point tries in a round.
const NEIGHBOURS_TRIED: usize = 16;
/// The most points that the rounds look at, roughly.
const MAX_TRAINING_POINTS: usize = 1 << 16;

type Point<const N: usize> = [f32; N];

/// A point that occurs `weight` times.
#[derive(Clone, Copy)]
struct Sample<const N: usize> {
    point: Point<N>,
    weight: f32,
    group: usize,
}

/// Sums a function of each pair of coordinates, in four lanes so that it compiles to vector instructions.
#[inline(always)]
fn sum_pairs<const N: usize>(a: &Point<N>, b: &Point<N>, term: impl Fn(f32, f32) -> f32) -> f32 {
    let (mut lanes, mut at) = ([0.0; 4], 0);
    while at < N {
        lanes = [
            lanes[0] + term(a[at], b[at]),
            lanes[1] + term(a[at + 1], b[at + 1]),
            lanes[2] + term(a[at + 2], b[at + 2]),
            lanes[3] + term(a[at + 3], b[at + 3]),
        ];
        at += 4;
    }
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}

/// The square of the distance.
fn distance<const N: usize>(a: &Point<N>, b: &Point<N>) -> f32 {
    sum_pairs(a, b, |a, b| (a - b) * (a - b))
}

fn dot<const N: usize>(a: &Point<N>, b: &Point<N>) -> f32 {
    sum_pairs(a, b, |a, b| a * b)
}

fn add_scaled<const N: usize>(sum: &mut Point<N>, point: &Point<N>, scale: f32) {
    for at in 0..N {
        sum[at] += point[at] * scale;
    }
}

fn difference<const N: usize>(mut a: Point<N>, b: &Point<N>) -> Point<N> {
    add_scaled(&mut a, b, -1.0);
    a
}

/// Points, each with the nearest others in order of distance from it.
pub(super) struct Centres<const N: usize> {
    points: Vec<Point<N>>,
    neighbours: Vec<Vec<(f32, u32)>>,
}

impl<const N: usize> Centres<N> {
    /// With every neighbour, so that searches are exact.
    pub fn new(points: Vec<Point<N>>) -> Self {
        Self::with_neighbours(points, usize::MAX)
    }

    fn with_neighbours(points: Vec<Point<N>>, most: usize) -> Self {
        let mut keys = Vec::new();
        let around = |(index, point): (usize, &Point<N>)| {
            // The bits of a distance sort as it does, and faster.
            let key = |(other, to): (u64, &Point<N>)| u64::from(distance(point, to).to_bits()) << 32 | other;
            keys.clear();
            keys.extend((0..).zip(&points).map(key));
            keys.swap_remove(index);
            if most < keys.len() {
                keys.select_nth_unstable(most);
                keys.truncate(most);
            }
            keys.sort_unstable();
            keys.iter().map(|&key| (f32::from_bits((key >> 32) as u32), key as u32)).collect()
        };
        Self { neighbours: points.iter().enumerate().map(around).collect(), points }
    }

    /// The nearest of `guess` and its neighbours, with its distance squared.
    pub fn nearest(&self, point: &Point<N>, guess: usize) -> (usize, f32) {
        let mut best = (guess, distance(point, &self.points[guess]));
        // A centre that is twice as far from the guess as the point is cannot be nearer to the point.
        let reach = 4.0 * best.1;
        for &(apart, other) in &self.neighbours[guess] {
            if apart >= reach {
                break;
            }
            let distance = distance(point, &self.points[other as usize]);
            if distance < best.1 {
                best = (other as usize, distance);
            }
        }
        best
    }
}

/// At most `count` centres, each of which `snap` gave, and the number of each point's centre.
pub(super) fn cluster<const N: usize>(
    points: &[[u8; N]],
    count: usize,
    snap: impl Fn([u8; N]) -> [u8; N],
) -> (Vec<[u8; N]>, Vec<usize>) {
    let (mut samples, mut places) = (Vec::<Sample<N>>::new(), HashMap::new());
    let mut place = |point: &[u8; N]| {
        let place = *places.entry(*point).or_insert(samples.len());
        match samples.get_mut(place) {
            Some(sample) => sample.weight += 1.0,
            None => samples.push(Sample { point: point.map(f32::from), weight: 1.0, group: 0 }),
        }
        place
    };
    let places: Vec<usize> = points.iter().map(&mut place).collect();
    let stored = |point: &Point<N>| snap(point.map(|value| (value + 0.5) as u8));
    if samples.len() <= count {
        return (samples.iter().map(|sample| stored(&sample.point)).collect(), places);
    }

    let mut training = thin_out(&samples);
    let mut centres = halve_repeatedly(&mut training, count);
    let snapped = |centres: &[Point<N>]| centres.iter().map(|centre| stored(centre).map(f32::from)).collect();
    for round in 0..FREE_ROUNDS + SNAPPED_ROUNDS {
        let points = if round < FREE_ROUNDS { centres } else { snapped(&centres) };
        let step = if round + 1 < FREE_ROUNDS { OVERSHOOT } else { 1.0 };
        centres = refine(&Centres::with_neighbours(points, NEIGHBOURS_TRIED), &mut training, step);
    }
    let search = Centres::new(snapped(&centres));
    let mut group = 0;
    for sample in &mut samples {
        // Points that are near in the picture are often alike.
        group = search.nearest(&sample.point, group).0;
        sample.group = group;
    }
    (centres.iter().map(stored).collect(), places.into_iter().map(|place| samples[place].group).collect())
}

/// Keeps samples at even steps of their total weight, so that a common one always stays.
fn thin_out<const N: usize>(samples: &[Sample<N>]) -> Vec<Sample<N>> {
    // Odd, so that it does not always take the same corner of a twiddled square.
    let step = if samples.len() <= MAX_TRAINING_POINTS { 1 } else { (samples.len() / MAX_TRAINING_POINTS) | 1 } as f32;
    let mut carried = 0.0;
    let keep = |sample: &Sample<N>| {
        carried += sample.weight;
        (carried >= step).then(|| Sample { weight: std::mem::take(&mut carried), ..*sample })
    };
    samples.iter().filter_map(keep).collect()
}

/// Samples that lie together, and the best cut through them.
struct Group<const N: usize> {
    range: std::ops::Range<usize>,
    mean: Point<N>,
    /// Where the second half starts.
    cut: usize,
    /// How much less error the halves would have.
    gain: f32,
}

fn mean<const N: usize>(samples: &[Sample<N>]) -> (Point<N>, f32) {
    let (mut sum, mut weight) = ([0.0; N], 0.0);
    for sample in samples {
        add_scaled(&mut sum, &sample.point, sample.weight);
        weight += sample.weight;
    }
    (sum.map(|total| total / f32::max(weight, 1.0)), weight)
}

impl<const N: usize> Group<N> {
    /// Also moves the samples to their sides of the cut.
    fn new(all: &mut [Sample<N>], range: std::ops::Range<usize>) -> Self {
        const CUT_ROUNDS: usize = 4;
        let samples = &mut all[range.clone()];
        let (centre, total) = mean(samples);
        let pull = |sample: &&Sample<N>| (distance(&sample.point, &centre) * sample.weight).to_bits();
        let mut axis = difference(samples.iter().max_by_key(pull).map_or(centre, |sample| sample.point), &centre);
        let (mut threshold, mut cut, mut gain) = (dot(&axis, &centre), 0, 0.0);
        for _ in 0..CUT_ROUNDS {
            cut = 0;
            for index in 0..samples.len() {
                if dot(&samples[index].point, &axis) <= threshold {
                    samples.swap(cut, index);
                    cut += 1;
                }
            }
            let ((low, low_weight), (high, high_weight)) = (mean(&samples[..cut]), mean(&samples[cut..]));
            axis = difference(high, &low);
            threshold = (dot(&axis, &low) + dot(&axis, &high)) / 2.0;
            gain = dot(&axis, &axis) * low_weight * high_weight / total;
        }
        Self { cut: range.start + cut, range, mean: centre, gain }
    }
}

fn halve_repeatedly<const N: usize>(samples: &mut [Sample<N>], count: usize) -> Vec<Point<N>> {
    let mut groups = vec![Group::new(samples, 0..samples.len())];
    while groups.len() < count
        && let Some(best) = (0..groups.len()).max_by_key(|&index| groups[index].gain.to_bits())
        && groups[best].gain > 0.0
    {
        let Group { range, cut, .. } = groups.swap_remove(best);
        groups.extend([range.start..cut, cut..range.end].map(|half| Group::new(samples, half)));
    }
    for (number, group) in groups.iter().enumerate() {
        samples[group.range.clone()].iter_mut().for_each(|sample| sample.group = number);
    }
    groups.into_iter().map(|group| group.mean).collect()
}

/// Moves each sample to its nearest centre, and gives the centres moved by `step` towards their samples.
fn refine<const N: usize>(centres: &Centres<N>, samples: &mut [Sample<N>], step: f32) -> Vec<Point<N>> {
    let count = centres.points.len();
    let (mut sums, mut weights, mut worst) = (vec![[0.0; N]; count], vec![0.0; count], vec![(0.0, 0); count]);
    // Snapping can make two centres the same. The first takes the samples of both, which frees the other.
    let twin = |index: usize| centres.neighbours[index].first().filter(|(apart, _)| *apart == 0.0);
    let owners: Vec<usize> =
        (0..count).map(|index| twin(index).map_or(index, |twin| index.min(twin.1 as usize))).collect();
    for (index, sample) in samples.iter_mut().enumerate() {
        let (group, error) = centres.nearest(&sample.point, sample.group);
        sample.group = owners[group];
        add_scaled(&mut sums[sample.group], &sample.point, sample.weight);
        weights[sample.group] += sample.weight;
        if error * sample.weight > worst[sample.group].0 {
            worst[sample.group] = (error * sample.weight, index);
        }
    }
    worst.sort_by(|a, b| a.0.total_cmp(&b.0));
    let moved = |index: usize| {
        let mut centre = centres.points[index];
        if weights[index] == 0.0 {
            // A centre with no samples goes to one that is badly served.
            return worst.pop().map_or(centre, |(_, sample)| samples[sample].point);
        }
        let way = difference(sums[index].map(|total| total / weights[index]), &centre);
        add_scaled(&mut centre, &way, step);
        centre
    };
    (0..count).map(moved).collect()
}
