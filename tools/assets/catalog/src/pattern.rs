//! The paths and globs that settings apply to.

use std::collections::HashMap;

use crate::source::file_name;
use crate::text::fold;

/// Braces multiply, so a pattern may stand for no more than this many.
const MAX_ALTERNATIVES: usize = 256;

/// Paths and globs, each with a value.
///
/// `*` and `?` match within a name, `**` matches any number of folders, and `{a,b}` matches either. A glob without a
/// slash matches in every folder. A pattern that matches a folder covers all that is in it.
#[derive(Clone, Debug)]
pub struct Patterns<T> {
    entries: Vec<(String, T)>,
    /// A project may have a path for each of its files, so these are not tried one by one.
    paths: HashMap<String, Vec<usize>>,
    globs: Vec<(String, usize)>,
}

impl<T> Default for Patterns<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), paths: HashMap::new(), globs: Vec::new() }
    }
}

impl<T> Patterns<T> {
    /// Adds a pattern, or says what is wrong with it.
    pub fn add(&mut self, pattern: &str, value: T) -> Result<(), String> {
        let index = self.entries.len();
        for alternative in expand_braces(&fold(pattern))? {
            let parts: Vec<&str> = alternative.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
            if parts.is_empty() || parts.contains(&"..") {
                return Err("a pattern is a path inside the assets folder, such as \"models/*.obj\"".into());
            }
            let path = parts.join("/");
            if path.contains(['*', '?']) {
                self.globs.push((path, index));
            } else {
                self.paths.entry(path).or_default().push(index);
            }
        }
        self.entries.push((pattern.to_owned(), value));
        Ok(())
    }

    /// Every pattern as it was written, with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.entries.iter().map(|(pattern, value)| (pattern.as_str(), value))
    }

    /// Those that cover `name`, from the least particular to the most: by their number of plain characters, and a
    /// path after a glob with as many.
    pub fn covering(&self, name: &str) -> Vec<(&str, &T)> {
        let name = fold(name);
        let ends = name.match_indices('/').map(|(end, _)| end).chain([name.len()]);
        let ranked = ends.flat_map(|end| self.ranks(&name[..end]));
        self.in_order(ranked.collect())
    }

    /// Like [`covering`](Self::covering), without those that match only a folder above.
    pub(crate) fn matching(&self, name: &str) -> Vec<(&str, &T)> {
        self.in_order(self.ranks(&fold(name)))
    }

    fn ranks(&self, name: &str) -> Vec<(usize, usize)> {
        let paths = self.paths.get(name).into_iter().flatten().map(|&index| (2 * name.len() + 1, index));
        let globs = self.globs.iter().filter(|(glob, _)| glob_matches(glob, name));
        let plain = |glob: &str| glob.len() - glob.matches(['*', '?']).count();
        globs.map(|(glob, index)| (2 * plain(glob), *index)).chain(paths).collect()
    }

    fn in_order(&self, mut ranked: Vec<(usize, usize)>) -> Vec<(&str, &T)> {
        // Ties go by spelling, since the readers of Cargo.toml do not all keep the order of its tables.
        ranked.sort_by_key(|&(rank, index)| (rank, &self.entries[index].0));
        ranked.into_iter().map(|(_, index)| (self.entries[index].0.as_str(), &self.entries[index].1)).collect()
    }
}

fn expand_braces(pattern: &str) -> Result<Vec<String>, String> {
    let (mut expanded, mut rest) = (vec![String::new()], pattern);
    while let Some((before, after)) = rest.split_once('{') {
        let choices;
        (choices, rest) = after.split_once('}').ok_or("the { has no }")?;
        if expanded.len() * choices.split(',').count() > MAX_ALTERNATIVES {
            return Err(format!("the braces give more than {MAX_ALTERNATIVES} patterns"));
        }
        let extend = |start: String| choices.split(',').map(move |choice| format!("{start}{before}{}", choice.trim()));
        expanded = expanded.into_iter().flat_map(extend).collect();
    }
    Ok(expanded.into_iter().map(|start| start + rest).collect())
}

fn glob_matches(glob: &str, name: &str) -> bool {
    let part_matches = |glob: &&str, part: &&str| {
        let [glob, part] = [glob, part].map(|text| text.chars().collect::<Vec<_>>());
        wildcard(&glob, &part, |&c| c == '*', |&a, &b| a == '?' || a == b)
    };
    if !glob.contains('/') {
        return part_matches(&glob, &file_name(name));
    }
    let [mut glob, name] = [glob, name].map(|text| text.split('/').collect::<Vec<_>>());
    // `folder/**` is what the folder holds, and not the folder.
    if glob.last() == Some(&"**") {
        glob.push("*");
    }
    wildcard(&glob, &name, |&part| part == "**", part_matches)
}

/// Going back only to the latest star is enough, and keeps the time from growing exponentially.
fn wildcard<T>(pattern: &[T], items: &[T], is_star: impl Fn(&T) -> bool, matches: impl Fn(&T, &T) -> bool) -> bool {
    let (mut at, mut item, mut retry) = (0, 0, None);
    while item < items.len() {
        if pattern.get(at).is_some_and(&is_star) {
            at += 1;
            retry = Some((at, item + 1));
        } else if pattern.get(at).is_some_and(|wanted| matches(wanted, &items[item])) {
            (at, item) = (at + 1, item + 1);
        } else if let Some(position) = retry {
            (at, item) = position;
            retry = Some((at, item + 1));
        } else {
            return false;
        }
    }
    pattern[at..].iter().all(is_star)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covering<'a>(patterns: &[&'a str], name: &str) -> Vec<&'a str> {
        let mut all = Patterns::default();
        patterns.iter().for_each(|&pattern| all.add(pattern, pattern).unwrap());
        let mut found: Vec<_> = all.covering(name).into_iter().map(|(_, &pattern)| pattern).collect();
        found.dedup();
        found
    }

    #[test]
    fn patterns_cover_what_they_look_like() {
        for pattern in ["*.png", "art", "art/", "./ART\\ui", "art/**", "**/ui/*", "a*/?i/*.{jpg, png}", "art/**/é*"] {
            assert_eq!(covering(&[pattern], "art/ui/E\u{301}p.PNG"), [pattern]);
        }
        for pattern in ["*.jpg", "ui", "art/*.png", "ép.png", "ar", "art/ui/ép.png/**"] {
            assert!(covering(&[pattern], "art/ui/ép.png").is_empty(), "{pattern}");
        }
    }

    #[test]
    fn the_most_particular_comes_last() {
        let expected = ["**", "*.png", "hud/*.png", "hud/a.png"];
        assert_eq!(covering(&["hud/a.png", "*.png", "hud/*.png", "**"], "hud/a.png"), expected);
    }

    #[test]
    fn stars_agree_with_a_recursive_matcher() {
        fn slow(pattern: &[u8], text: &[u8]) -> bool {
            match pattern {
                [] => text.is_empty(),
                [b'*', rest @ ..] => (0..=text.len()).any(|skip| slow(rest, &text[skip..])),
                [first, rest @ ..] => text.first() == Some(first) && slow(rest, &text[1..]),
            }
        }
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let [pattern, text] =
                [3, 2].map(|count| (0..random.u8(..8)).map(|_| b"ab*"[random.usize(..count)]).collect::<Vec<_>>());
            assert_eq!(wildcard(&pattern, &text, |&c| c == b'*', PartialEq::eq), slow(&pattern, &text));
        }
    }
}
