//! Test cases whose results read the same on the host and on the SH-4.
//!
//! A case gives its results to a [`Report`], which prints one line, `CASE LABEL DIGEST`, for each
//! group of them. Nothing here needs `core::fmt` or 64-bit arithmetic, so a fault in those spoils
//! only the lines that test them.
#![no_std]

mod observe;
pub mod random;

pub use observe::{Observe, Text};

/// A named function that reports results.
pub struct Case {
    /// Starts each of the case's lines; has no spaces.
    pub name: &'static str,
    /// The test itself.
    pub run: fn(&mut Report),
}

/// A `&[Case]` of the given functions, each named by its path.
#[macro_export]
macro_rules! cases {
    ($($run:path),* $(,)?) => {
        &[$($crate::Case { name: stringify!($run), run: $run }),*]
    };
}

/// Which cases to run, and how much to print.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Run only the cases whose names start with this.
    pub filter: &'a [u8],
    /// Print each value as hexadecimal words, above the digest that it went into.
    pub values: bool,
}

impl<'a> Options<'a> {
    /// Takes one argument of the command line `[--values] [FILTER]`.
    pub fn accept(&mut self, argument: &'a [u8]) {
        match argument {
            b"--values" => self.values = true,
            _ => self.filter = argument,
        }
    }

    /// Whether the filter lets `case` through.
    pub fn selects(&self, case: &Case) -> bool {
        case.name.as_bytes().starts_with(self.filter)
    }
}

/// Runs the selected cases in order.
pub fn run_all(cases: &[Case], options: Options, write: &mut dyn FnMut(&[u8])) {
    for case in cases.iter().filter(|case| options.selects(case)) {
        case.report(options, write);
    }
}

impl Case {
    /// Runs this case. Its last line has the label `end`, so that stopping early shows.
    pub fn report(&self, options: Options, write: &mut dyn FnMut(&[u8])) {
        let mut report = Report { write, case: self.name, values: options.values, digest: EMPTY_DIGEST };
        (self.run)(&mut report);
        report.line("end");
    }
}

const EMPTY_DIGEST: u32 = 0x811C_9DC5;

/// Gathers the results of one case.
pub struct Report<'a> {
    write: &'a mut dyn FnMut(&[u8]),
    case: &'static str,
    values: bool,
    digest: u32,
}

impl Report<'_> {
    /// Adds a result to the current line.
    #[inline(never)]
    pub fn put(&mut self, value: impl Observe) {
        value.observe(self);
        if self.values {
            (self.write)(b"\n");
        }
    }

    /// Shows the operands of the next result when values are printed.
    pub fn operands(&mut self, operands: impl Observe) {
        if self.values {
            let digest = self.digest;
            operands.observe(self);
            (self.write)(b" ->");
            self.digest = digest;
        }
    }

    /// Prints the digest of the results since the last line.
    #[inline(never)]
    pub fn line(&mut self, label: &str) {
        (self.write)(self.case.as_bytes());
        // `stringify!` breaks long labels into lines.
        for part in label.as_bytes().split(|&byte| byte == b'\n') {
            (self.write)(b" ");
            (self.write)(part);
        }
        self.hex(self.digest);
        (self.write)(b"\n");
        self.digest = EMPTY_DIGEST;
    }

    /// Adds a result and ends the line.
    pub fn check(&mut self, label: &str, value: impl Observe) {
        self.put(value);
        self.line(label);
    }

    /// Each step is a bijection of the digest, so one wrong word always changes the line.
    #[inline(never)]
    fn word(&mut self, word: u32) {
        let mixed = (self.digest ^ word).wrapping_mul(0x9E37_79B1);
        self.digest = mixed ^ (mixed >> 15);
        if self.values {
            self.hex(word);
        }
    }

    #[inline(never)]
    fn hex(&mut self, word: u32) {
        let mut text = [b' '; 9];
        for (place, digit) in text[1..].iter_mut().enumerate() {
            *digit = b"0123456789abcdef"[(word >> (28 - 4 * place)) as usize & 15];
        }
        (self.write)(&text);
    }
}

/// A source of test data that the optimiser cannot see through (xorshift32).
pub struct Noise(u32);

impl Noise {
    /// The sequence for `seed`.
    pub fn new(seed: u32) -> Self {
        Self(core::hint::black_box(seed.wrapping_mul(0x9E37_79B1) | 1))
    }

    /// The next 32 bits.
    #[inline(never)]
    pub fn word(&mut self) -> u32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0
    }

    /// The next 128 bits, to be cut to any width.
    #[inline(never)]
    pub fn wide(&mut self) -> u128 {
        (0..4).fold(0, |wide, _| wide << 32 | u128::from(self.word()))
    }

    /// A number in `0..limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.word() as usize % limit
    }

    /// A multiple of 1/1024 in `-32.0..32.0`.
    pub fn float(&mut self) -> f32 {
        f32::from(self.word() as i16) / 1024.0
    }
}
