//! Numbers, flags, text, vectors and colours, in each way that they are written.

use dc_formats::scene::Color;

use super::import::Import;
use super::yaml::{Body, Node};
use crate::Result;

/// Far beyond any scene, and small enough that the engine's products of several stay finite.
const LARGEST: f32 = 1e12;

pub trait FromNode<'a>: Sized {
    fn from_node(import: &Import<'a>, node: Node<'a>) -> Result<Self>;
}

fn scalar<T>(import: &Import, node: Node, expected: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T> {
    node.scalar().map(str::trim).and_then(read).ok_or_else(|| import.wrong(node, expected))
}

/// Decimal with or without `.0`, or `0x` and hexadecimal.
pub fn whole(text: &str) -> Option<i64> {
    match text.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => text.strip_suffix(".0").unwrap_or(text).parse().ok(),
    }
}

impl FromNode<'_> for f32 {
    fn from_node(import: &Import, node: Node) -> Result<Self> {
        scalar(import, node, "a number such as -1.5", |text| text.parse().ok().filter(|n: &f32| n.abs() <= LARGEST))
    }
}

impl FromNode<'_> for i32 {
    fn from_node(import: &Import, node: Node) -> Result<Self> {
        scalar(import, node, "a whole number", |text| whole(text)?.try_into().ok())
    }
}

impl FromNode<'_> for u32 {
    fn from_node(import: &Import, node: Node) -> Result<Self> {
        scalar(import, node, "a whole number, 0 or more", |text| whole(text)?.try_into().ok())
    }
}

impl FromNode<'_> for bool {
    fn from_node(import: &Import, node: Node) -> Result<Self> {
        scalar(import, node, "true or false", |text| match &*text.to_ascii_lowercase() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        })
    }
}

impl<'a> FromNode<'a> for &'a str {
    fn from_node(import: &Import<'a>, node: Node<'a>) -> Result<Self> {
        match node.body {
            Body::List(_) | Body::Map(_) => Err(import.wrong(node, "text, in quotes if it holds `: ` or brackets")),
            _ => Ok(node.scalar().unwrap_or_default()),
        }
    }
}

impl<'a, T: FromNode<'a>> FromNode<'a> for Vec<T> {
    fn from_node(import: &Import<'a>, node: Node<'a>) -> Result<Self> {
        match node.body {
            Body::Null => Ok(Vec::new()),
            Body::List(items) => {
                items.iter().map(|&item| T::from_node(import, Node { key: node.key, ..item })).collect()
            }
            _ => Err(import.wrong(node, "a list: in brackets, or with `- ` before each item")),
        }
    }
}

impl<'a> FromNode<'a> for Node<'a> {
    fn from_node(_: &Import<'a>, node: Node<'a>) -> Result<Self> {
        Ok(node)
    }
}

/// The numbers of a list, or of a map that has the first few of `keys` and no others.
fn numbers<'a>(import: &Import<'a>, node: Node<'a>, keys: [&str; 4]) -> Result<Vec<f32>> {
    match node.body {
        Body::List(_) => Vec::from_node(import, node),
        Body::Map(entries) if entries.len() <= keys.len() => {
            let found: Option<Vec<_>> = keys[..entries.len()].iter().map(|key| node.get(key)).collect();
            found.into_iter().flatten().map(|entry| f32::from_node(import, entry)).collect()
        }
        _ => Ok(Vec::new()),
    }
}

impl<'a, const N: usize> FromNode<'a> for [f32; N] {
    fn from_node(import: &Import<'a>, node: Node<'a>) -> Result<Self> {
        let expected = || import.wrong(node, format!("{N} numbers in brackets, with commas between"));
        numbers(import, node, ["x", "y", "z", "w"])?.try_into().map_err(|_| expected())
    }
}

/// A size or a scale: a vector, or one number for every axis.
pub struct Extent<const N: usize>(pub [f32; N]);

impl<'a, const N: usize> FromNode<'a> for Extent<N> {
    fn from_node(import: &Import<'a>, node: Node<'a>) -> Result<Self> {
        match node.scalar() {
            Some(_) => f32::from_node(import, node).map(|number| Self([number; N])),
            None => FromNode::from_node(import, node).map(Self),
        }
    }
}

impl<'a> FromNode<'a> for Color {
    fn from_node(import: &Import<'a>, node: Node<'a>) -> Result<Self> {
        let byte = |number: f32| Some(number as u8).filter(|&byte| f32::from(byte) == number);
        color(import, node, "whole numbers from 0 to 255", byte)
    }
}

/// A colour whose numbers go from 0 to 1.
pub struct UnitColor(pub Color);

impl<'a> FromNode<'a> for UnitColor {
    fn from_node(import: &Import<'a>, node: Node<'a>) -> Result<Self> {
        let byte = |number: f32| (0.0..=1.0).contains(&number).then(|| (number * 255.0).round() as u8);
        color(import, node, "numbers from 0 to 1", byte).map(Self)
    }
}

fn color<'a>(import: &Import<'a>, node: Node<'a>, scale: &str, byte: fn(f32) -> Option<u8>) -> Result<Color> {
    let channels: Option<Vec<u8>> = match node.scalar() {
        Some(text) => text.trim().strip_prefix('#').and_then(|digits| {
            let pair = |at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
            (0..digits.len()).step_by(2).map(pair).collect()
        }),
        None => numbers(import, node, ["r", "g", "b", "a"])?.into_iter().map(byte).collect(),
    };
    match channels.as_deref() {
        Some(&[red, green, blue]) => Ok([red, green, blue, u8::MAX]),
        Some(&[red, green, blue, alpha]) => Ok([red, green, blue, alpha]),
        _ => Err(import.wrong(node, format!("3 or 4 {scale} in brackets, or \"#rrggbb\" in quotes"))),
    }
}
