//! Packs rectangles onto a page, each as near to the top as it will go.

/// The lower edge of what has been placed: each stretch's left end and depth, from left to right.
pub(super) struct Skyline {
    size: [u32; 2],
    stretches: Vec<(u32, u32)>,
}

impl Skyline {
    pub fn new(size: [u32; 2]) -> Self {
        Self { size, stretches: vec![(0, 0)] }
    }

    /// The top left corner for a rectangle, if there is room.
    pub fn place(&mut self, [width, height]: [u32; 2]) -> Option<[u32; 2]> {
        let stretches = &self.stretches;
        let starts = (0..stretches.len()).take_while(|&first| stretches[first].0 + width <= self.size[0]);
        let spot = |first: usize| {
            let covered = stretches[first..].iter().take_while(|(left, _)| *left < stretches[first].0 + width);
            let (top, count) = covered.fold((0, 0), |(top, count), &(_, depth)| (depth.max(top), count + 1));
            (top, first, count)
        };
        let (top, first, count) = starts.map(spot).min().filter(|(top, ..)| top + height <= self.size[1])?;
        let left = stretches[first].0;
        let next = stretches.get(first + count).map_or(self.size[0], |stretch| stretch.0);
        let rest = (left + width < next).then(|| (left + width, stretches[first + count - 1].1));
        self.stretches.splice(first..first + count, [(left, top + height)].into_iter().chain(rest));
        self.stretches.dedup_by_key(|stretch| stretch.1);
        Some([left, top])
    }
}
