//! Stands in for `dc_engine::assets!`, for files that exist only in the manual.

use std::collections::BTreeMap;

use dc_catalog::classes;

/// A module `assets`, on one line, with each constant that the block names.
pub fn named_in(block: &[&str]) -> String {
    let words = block.iter().flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':'));
    module("assets", words.filter_map(|word| word.strip_prefix("assets::")).collect())
}

fn module(name: &str, mut paths: Vec<&str>) -> String {
    paths.sort_unstable();
    paths.dedup();
    let (mut items, mut children) = (String::new(), BTreeMap::<_, Vec<_>>::new());
    for path in paths {
        if let Some((child, rest)) = path.split_once("::") {
            children.entry(child).or_default().push(rest);
        } else if path == "DATA_VERSION" || marker(name) != "Data" {
            // A module that is named after a file numbers the things inside it.
            items += &format!("pub const {path}: u32 = 0; ");
        } else {
            let asset = format!("dc_engine::asset::Asset::<dc_engine::asset::{}>", marker(path));
            items += &format!("pub const {path}: {asset} = {asset}::new({path:?}); ");
        }
    }
    items.extend(children.into_iter().map(|(child, paths)| module(child, paths)));
    format!("pub mod {name} {{ {items} }}")
}

/// The kind of asset, by the extension with which a name ends.
fn marker(name: &str) -> &'static str {
    classes::by_extension(name.rsplit_once('_').map_or("", |(_, extension)| extension)).marker
}
