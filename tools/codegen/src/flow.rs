//! Orders a control-flow graph, and finds its loops and its rarely run blocks.

/// The blocks that the entry, block 0, reaches. Each comes before its successors, back edges aside, and the
/// successor listed first tends to come straight after it.
pub fn reverse_postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut seen = vec![false; successors.len()];
    let mut order = Vec::new();
    let mut stack = vec![(0, successors[0].iter().rev())];
    seen[0] = true;
    while let Some((block, pending)) = stack.last_mut() {
        match pending.find(|&&next| !seen[next]) {
            Some(&next) => {
                seen[next] = true;
                stack.push((next, successors[next].iter().rev()));
            }
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

pub fn predecessors(successors: &[Vec<usize>], reachable: &[usize]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for &block in reachable {
        for &next in &successors[block] {
            predecessors[next].push(block);
        }
    }
    predecessors
}

pub struct Loop {
    /// The nearest block that every way into the loop passes through. It may be inside an earlier loop.
    pub dominator: usize,
    /// The header comes first.
    pub blocks: Vec<usize>,
    pub innermost: bool,
}

pub struct Flow {
    /// A reverse postorder that keeps loops together and likely successors next.
    pub order: Vec<usize>,
    pub cold: Vec<bool>,
    /// Outer ones first.
    pub loops: Vec<Loop>,
    /// The innermost loop that each block is in.
    pub loop_of: Vec<Option<usize>>,
    pub depth: Vec<u32>,
    pub graph: Graph,
}

impl Flow {
    /// `rare` marks the blocks that are known to run rarely.
    pub fn new(mut successors: Vec<Vec<usize>>, rare: Vec<bool>) -> Self {
        let order = reverse_postorder(&successors);
        let graph = Graph::new(&successors, &order);
        let (loops, loop_of, depth) = graph.loops(&order);
        let cold = graph.cold(&successors, &order, rare);
        for next in &mut successors {
            next.sort_by_key(|&block| (std::cmp::Reverse(depth[block]), cold[block]));
        }
        Self { order: reverse_postorder(&successors), cold, loops, loop_of, depth, graph }
    }
}

pub struct Graph {
    pub predecessors: Vec<Vec<usize>>,
    /// Each block's place in reverse postorder.
    pub rank: Vec<usize>,
    dominator: Vec<Option<usize>>,
}

impl Graph {
    fn new(successors: &[Vec<usize>], order: &[usize]) -> Self {
        let mut rank = vec![usize::MAX; successors.len()];
        for (place, &block) in order.iter().enumerate() {
            rank[block] = place;
        }
        let mut graph = Self { predecessors: predecessors(successors, order), dominator: vec![None; rank.len()], rank };
        graph.dominator[0] = Some(0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &order[1..] {
                let reached = graph.predecessors[block].iter().copied().filter(|&from| graph.dominator[from].is_some());
                let dominator = reached.reduce(|a, b| graph.common_dominator(a, b));
                changed |= std::mem::replace(&mut graph.dominator[block], dominator) != dominator;
            }
        }
        graph
    }

    /// The nearest other block that every way to `block` passes through.
    pub fn dominator(&self, block: usize) -> usize {
        self.dominator[block].unwrap_or(0)
    }

    pub fn dominates(&self, a: usize, b: usize) -> bool {
        self.common_dominator(a, b) == a
    }

    pub fn common_dominator(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            let later = if self.rank[a] > self.rank[b] { &mut a } else { &mut b };
            *later = self.dominator[*later].unwrap_or(0);
        }
        a
    }

    /// The natural loops, outer ones first, and each block's innermost one and depth.
    fn loops(&self, order: &[usize]) -> (Vec<Loop>, Vec<Option<usize>>, Vec<u32>) {
        let mut loops: Vec<Loop> = Vec::new();
        let mut depth = vec![0; self.rank.len()];
        let mut owner: Vec<Option<usize>> = vec![None; self.rank.len()];
        for &header in order {
            let closes = |&from: &usize| self.rank[from] >= self.rank[header] && self.dominates(header, from);
            let mut pending: Vec<usize> = self.predecessors[header].iter().copied().filter(closes).collect();
            if pending.is_empty() {
                continue;
            }
            let this = Some(loops.len());
            if let Some(outer) = std::mem::replace(&mut owner[header], this) {
                loops[outer].innermost = false;
            }
            let mut blocks = vec![header];
            while let Some(block) = pending.pop() {
                if std::mem::replace(&mut owner[block], this) != this {
                    blocks.push(block);
                    pending.extend(&self.predecessors[block]);
                }
            }
            blocks.iter().for_each(|&block| depth[block] += 1);
            loops.push(Loop { dominator: self.dominator[header].unwrap_or(0), blocks, innermost: true });
        }
        (loops, owner, depth)
    }

    /// Spreads rarity to the blocks that lead only to rare ones, and to those that only rare ones lead to.
    fn cold(&self, successors: &[Vec<usize>], order: &[usize], mut cold: Vec<bool>) -> Vec<bool> {
        for &block in order.iter().rev() {
            cold[block] |= !successors[block].is_empty() && successors[block].iter().all(|&next| cold[next]);
        }
        cold[0] = false;
        for &block in &order[1..] {
            let mut earlier = self.predecessors[block].iter().filter(|&&from| self.rank[from] < self.rank[block]);
            cold[block] |= earlier.all(|&from| cold[from]);
        }
        cold
    }
}
