//! Names the figures of `cargo dc bench --json`.

use serde_json::{Map, Value};

/// One benchmark's result.
pub struct Figure<'a> {
    /// What its test program is called in reports.
    pub program: &'a str,
    /// With its modules.
    pub path: &'a str,
    pub cycles: u64,
}

impl Figure<'_> {
    /// Shortest first.
    fn names(&self) -> [String; 3] {
        let function = self.path.rsplit("::").next().unwrap_or(self.path);
        [function.into(), self.path.into(), format!("{} in {}", self.path, self.program)]
    }
}

/// Gives each figure the shortest name that no other could have.
pub fn by_name(figures: &[Figure]) -> Map<String, Value> {
    let names: Vec<_> = figures.iter().map(Figure::names).collect();
    let named = figures.iter().zip(&names).map(|(figure, own)| {
        let is_unique = |&length: &usize| names.iter().filter(|other| other[length] == own[length]).count() == 1;
        (own[(0..2).find(is_unique).unwrap_or(2)].clone(), figure.cycles.into())
    });
    named.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_that_collide_are_qualified() {
        let figures = [("a", "maths::sine", 1), ("a", "vmu::read", 2), ("a", "disc::read", 3), ("b", "disc::read", 4)];
        let named = by_name(&figures.map(|(program, path, cycles)| Figure { program, path, cycles }));
        let expected = serde_json::json!({ "sine": 1, "vmu::read": 2, "disc::read in a": 3, "disc::read in b": 4 });
        assert_eq!(Value::Object(named), expected);
    }
}
