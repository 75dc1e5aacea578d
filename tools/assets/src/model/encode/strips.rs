//! Joins triangles into strips. The hardware ends a strip for free, so none needs degenerate triangles.

use std::collections::HashMap;

/// A strip's length is stored in a byte.
const MAX_TRIANGLES: usize = 252;

struct Walker {
    /// For each directed edge, the triangles that have it, with their third corners.
    by_edge: HashMap<[u32; 2], Vec<(usize, u32)>>,
    used: Vec<bool>,
    /// The last walk that crossed each triangle.
    visited: Vec<usize>,
    walks: usize,
}

struct Strip {
    indices: Vec<u32>,
    triangles: Vec<usize>,
}

pub(super) fn stripify(triangles: &[[u32; 3]]) -> Vec<Vec<u32>> {
    let rotations = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    let count = triangles.len();
    let mut walker = Walker { by_edge: HashMap::new(), used: vec![false; count], visited: vec![0; count], walks: 0 };
    for (index, &triangle) in triangles.iter().enumerate() {
        for [a, b, c] in rotations(triangle) {
            walker.by_edge.entry([a, b]).or_default().push((index, c));
        }
    }
    let mut strips = Vec::new();
    for (index, &triangle) in triangles.iter().enumerate() {
        if walker.used[index] {
            continue;
        }
        let walks = rotations(triangle).map(|corners| walker.walk(index, corners));
        let longest = walks.into_iter().max_by_key(|strip| strip.triangles.len()).expect("there are three");
        longest.triangles.iter().for_each(|&triangle| walker.used[triangle] = true);
        strips.push(longest.indices);
    }
    strips
}

impl Walker {
    /// The longest strip through a triangle with its corners in this order.
    fn walk(&mut self, first: usize, corners: [u32; 3]) -> Strip {
        self.walks += 1;
        self.visited[first] = self.walks;
        let mut strip = Strip { indices: corners.to_vec(), triangles: vec![first] };
        self.extend(&mut strip, false);

        let (forward_indices, forward_triangles) = (strip.indices.len(), strip.triangles.len());
        strip.indices.reverse();
        self.extend(&mut strip, !forward_triangles.is_multiple_of(2));
        // An odd number of triangles in front would turn the whole strip inside out.
        let added = (strip.triangles.len() - forward_triangles) & !1;
        strip.indices.truncate(forward_indices + added);
        strip.triangles.truncate(forward_triangles + added);
        strip.indices.reverse();
        strip
    }

    /// Adds triangles to the end of a strip, whose first runs clockwise if it is `mirrored`.
    fn extend(&mut self, strip: &mut Strip, mirrored: bool) {
        while strip.triangles.len() < MAX_TRIANGLES
            && let [.., a, b] = strip.indices[..]
        {
            let edge = if strip.triangles.len().is_multiple_of(2) != mirrored { [a, b] } else { [b, a] };
            let Some((triangle, corner)) = self.take(edge) else {
                break;
            };
            strip.indices.push(corner);
            strip.triangles.push(triangle);
        }
    }

    /// Looks at one unused triangle only, so that an edge shared by thousands costs no more than another.
    fn take(&mut self, edge: [u32; 2]) -> Option<(usize, u32)> {
        let candidates = self.by_edge.get_mut(&edge)?;
        while candidates.pop_if(|(triangle, _)| self.used[*triangle]).is_some() {}
        let &(triangle, corner) = candidates.last()?;
        (std::mem::replace(&mut self.visited[triangle], self.walks) != self.walks).then_some((triangle, corner))
    }
}

#[cfg(test)]
mod tests {
    use super::stripify;

    fn canonical(triangles: impl Iterator<Item = [u32; 3]>) -> Vec<[u32; 3]> {
        let mut all: Vec<_> = triangles.map(|[a, b, c]| [a, b, c].min([b, c, a]).min([c, a, b])).collect();
        all.sort_unstable();
        all
    }

    fn assert_same_triangles(triangles: &[[u32; 3]], strips: &[Vec<u32>]) {
        let drawn = strips.iter().flat_map(|strip| {
            strip.array_windows().enumerate().map(|(n, &[a, b, c])| if n % 2 == 0 { [a, b, c] } else { [b, a, c] })
        });
        assert_eq!(canonical(drawn), canonical(triangles.iter().copied()));
    }

    #[test]
    fn keeps_every_triangle_and_its_winding() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let vertices = random.u32(1..12);
            let triangles: Vec<_> = (0..random.usize(..60)).map(|_| [(); 3].map(|()| random.u32(..vertices))).collect();
            assert_same_triangles(&triangles, &stripify(&triangles));
        }
    }

    #[test]
    fn a_shuffled_grid_costs_under_one_and_a_half_vertices_a_triangle() {
        let cells = (0..40).flat_map(|y| (0..40).map(move |x| y * 41 + x));
        let mut triangles: Vec<_> = cells.flat_map(|n| [[n, n + 1, n + 42], [n, n + 42, n + 41]]).collect();
        fastrand::Rng::with_seed(3).shuffle(&mut triangles);
        let strips = stripify(&triangles);
        assert_same_triangles(&triangles, &strips);
        assert!(strips.concat().len() * 2 < triangles.len() * 3);
    }
}
