//! Pipeline figures, from the execution-cycle table of the SH7750 hardware manual.

/// The manual's issue groups, which decide what may start in the same cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Group {
    /// Register moves and comparisons.
    Mt,
    /// Integer arithmetic.
    Ex,
    /// Branches with a displacement.
    Br,
    /// Loads, stores and floating-point moves.
    Ls,
    /// Floating-point arithmetic.
    Fe,
    /// Control instructions, which always issue alone.
    Co,
}

impl Group {
    /// Whether instructions of the two groups can issue together, dependencies aside.
    pub fn pairs_with(self, other: Group) -> bool {
        self != Group::Co && other != Group::Co && (self != other || self == Group::Mt)
    }
}

/// How an instruction occupies the pipeline when it hits the caches.
///
/// The manual leaves out `fsca` and `fsrra`; their figures are those that Bruceleeto/flycast reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// What it can pair with.
    pub group: Group,
    /// Cycles until the next instruction may issue, pairing aside.
    pub issue: u8,
    /// Cycles until its last result can be used; 0 lets the user issue in the same cycle. For a
    /// branch, cycles until the target issues. The address register of `@Rm+` or `@-Rn` is ready
    /// after `issue` cycles. [`Inst::delay`](crate::Inst::delay) knows the exceptions.
    pub latency: u8,
    /// Cycles until the FPU's arithmetic pipeline accepts another instruction.
    pub fpu_busy: u8,
    /// Cycles until the divider accepts another `fdiv` or `fsqrt`.
    pub divider_busy: u8,
}

/// An instruction's timing with FPSCR.PR clear and set.
#[derive(Clone, Copy)]
pub(crate) struct Timings(pub(crate) [Timing; 2]);

impl Timings {
    const fn new(group: Group, issue: u8, latency: u8, fpu_busy: u8, divider_busy: u8) -> Self {
        Self([Timing { group, issue, latency, fpu_busy, divider_busy }; 2])
    }

    pub(crate) const fn double(self, double: Timings) -> Self {
        Self([self.0[0], double.0[1]])
    }
}

pub(crate) const fn mt(latency: u8) -> Timings {
    Timings::new(Group::Mt, 1, latency, 0, 0)
}

pub(crate) const fn ex(latency: u8) -> Timings {
    Timings::new(Group::Ex, 1, latency, 0, 0)
}

pub(crate) const fn br() -> Timings {
    Timings::new(Group::Br, 1, 2, 0, 0)
}

pub(crate) const fn ls(latency: u8) -> Timings {
    Timings::new(Group::Ls, 1, latency, 0, 0)
}

pub(crate) const fn fe(latency: u8, busy: u8) -> Timings {
    Timings::new(Group::Fe, 1, latency, busy, 0)
}

pub(crate) const fn divide(latency: u8, busy: u8) -> Timings {
    Timings::new(Group::Fe, 1, latency, busy, latency - busy)
}

pub(crate) const fn co(issue: u8, latency: u8) -> Timings {
    Timings::new(Group::Co, issue, latency, 0, 0)
}
