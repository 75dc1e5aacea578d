//! Every relative link leads to a file, and every anchor to a heading.

use std::path::Path;

use crate::markdown::{fences, files, read, root};

/// The lines outside blocks of code, with their numbers.
fn prose(text: &str) -> Vec<(usize, &str)> {
    let lines: Vec<&str> = text.lines().collect();
    let blocks = fences(&lines);
    let is_code = |number: usize| blocks.iter().any(|&(open, close)| (open + 1..=close + 1).contains(&number));
    (1..).zip(lines).filter(|&(number, _)| !is_code(number)).collect()
}

fn links(text: &str) -> Vec<(usize, String)> {
    let mut found = Vec::new();
    for (number, line) in prose(text) {
        let without_code: String = line.split('`').step_by(2).collect();
        let targets = without_code.split("](").skip(1).filter_map(|rest| rest.split([')', ' ']).next());
        found.extend(targets.filter(|target| !target.contains(':')).map(|target| (number, target.to_owned())));
    }
    found
}

/// The anchors that GitHub gives the headings.
fn anchors(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    for (_, line) in prose(text) {
        let Some(title) = line.strip_prefix('#').and_then(|it| it.trim_start_matches('#').strip_prefix(' ')) else {
            continue;
        };
        let kept = title.trim().to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
        let plain = kept.replace(' ', "-");
        let mut choices = [plain.clone()].into_iter().chain((1..).map(|repeat| format!("{plain}-{repeat}")));
        found.extend(choices.find(|anchor| !found.contains(anchor)));
    }
    found
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name("").join(file) };
    target.exists() && (anchor.is_empty() || target.is_file() && anchors(&read(&target)).iter().any(|it| it == anchor))
}

#[test]
fn every_link_resolves() {
    let root = root();
    let mut broken = Vec::new();
    for page in
        [vec![root.join("README.md")], files(&root.join("docs"), "md"), files(&root.join("examples"), "md")].concat()
    {
        let dead = links(&read(&page)).into_iter().filter(|(_, link)| !resolves(&page, link));
        broken.extend(dead.map(|(line, link)| format!("{}:{line}: {link}", page.display())));
    }
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn the_readme_lists_every_page() {
    let root = root();
    let listed: Vec<_> = links(&read(&root.join("README.md"))).into_iter().map(|(_, link)| root.join(link)).collect();
    let mut pages = files(&root.join("docs"), "md");
    pages.retain(|page| !listed.contains(page));
    assert!(pages.is_empty(), "README.md has no link to {pages:#?}");
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let readme = root().join("README.md");
    assert!(resolves(&readme, "#manual") && resolves(&readme, "docs/discs.md#the-licence-block"));
    assert!(!resolves(&readme, "#absent") && !resolves(&readme, "docs/absent.md") && !resolves(&readme, "docs#manual"));
}

#[test]
fn code_holds_no_links_or_headings() {
    let page = "# A `b`, c\n[x](one.md) `f[0](2)` [y](https://a.b) ![z](two.png)\n```sh\n# no\n[n](no)\n```\n## A b c";
    assert_eq!(links(page), [(2, "one.md".into()), (2, "two.png".into())]);
    assert_eq!(anchors(page), ["a-b-c", "a-b-c-1"]);
}
