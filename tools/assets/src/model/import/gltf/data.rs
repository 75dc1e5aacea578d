//! A glTF file's container, buffers and accessors.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::schema::{self, Document, get};
use crate::{Error, Job, Result};

const CUT_SHORT: &str = "it is cut short; export it again";
const MAX_BUFFER_BYTES: usize = 512 << 20;

/// Splits a file into its JSON and its binary chunk, which text files lack.
pub(super) fn split(file: &[u8]) -> Result<(&[u8], &[u8]), String> {
    if !file.starts_with(b"glTF") {
        return Ok((file, &[]));
    }
    let word = |bytes: &[u8], at: usize| {
        bytes.get(at..).and_then(<[u8]>::first_chunk).map(|&word| u32::from_le_bytes(word) as usize).ok_or(CUT_SHORT)
    };
    if word(file, 4)? != 2 {
        return Err(format!("it is glTF version {}; export it as glTF 2.0", word(file, 4)?));
    }
    let (mut rest, mut chunks) = (file.get(12..word(file, 8)?).ok_or(CUT_SHORT)?, [&[][..]; 2]);
    for chunk in &mut chunks {
        if !rest.is_empty() {
            (*chunk, rest) = rest.get(8..).ok_or(CUT_SHORT)?.split_at_checked(word(rest, 0)?).ok_or(CUT_SHORT)?;
        }
    }
    Ok((chunks[0], chunks[1]))
}

/// The bytes in a `data:` address, or nothing for a file's name.
pub(super) fn embedded(uri: &str) -> Option<Result<Vec<u8>, String>> {
    let digits = uri.strip_prefix("data:")?.split_once(";base64,").map_or("!", |(_, digits)| digits);
    Some(STANDARD_NO_PAD.decode(digits.trim_end_matches('=')).map_err(|_| "its embedded data is not Base64".into()))
}

pub(super) struct Data<'a> {
    pub document: &'a Document,
    buffers: Vec<Cow<'a, [u8]>>,
}

impl<'a> Data<'a> {
    pub fn load(job: &Job, document: &'a Document, binary_chunk: &'a [u8]) -> Result<Self> {
        let (mut buffers, mut total) = (Vec::new(), 0);
        for buffer in &document.buffers {
            let (bytes, path) = match buffer.uri.as_deref().map(|uri| (uri, embedded(uri))) {
                None => (Cow::Borrowed(binary_chunk), job.path().to_owned()),
                Some((_, Some(bytes))) => (bytes.map_err(|cause| job.error(cause))?.into(), job.path().to_owned()),
                Some((name, None)) => {
                    let file = job.require(name, "buffer")?;
                    (job.read(&file)?.into(), file.path().to_owned())
                }
            };
            let (len, claimed) = (bytes.len(), buffer.byte_length);
            if (len as u64) < claimed {
                return Err(Error::new(
                    &path,
                    format!("it is cut short: a buffer has {len} of {claimed} bytes; export it again"),
                ));
            }
            total += len;
            if total > MAX_BUFFER_BYTES {
                return Err(job.error(format!("its buffers are over the limit of {} MiB", MAX_BUFFER_BYTES >> 20)));
            }
            buffers.push(bytes);
        }
        Ok(Self { document, buffers })
    }

    pub fn view(&self, index: usize) -> Result<&[u8], String> {
        let view = get(&self.document.buffer_views, index, "buffer view")?;
        let rest = get(&self.buffers, view.buffer, "buffer")?.get(view.byte_offset as usize..);
        let bytes = rest.and_then(|rest| rest.get(..view.byte_length as usize));
        bytes.ok_or_else(|| format!("buffer view {index} claims more than its buffer holds; export it again"))
    }

    /// Opens an accessor without reading it, since many primitives may share a large one.
    pub fn accessor(&self, index: usize) -> Result<Accessor<'_>, String> {
        let accessor = get(&self.document.accessors, index, "accessor")?;
        let width = match &*accessor.r#type {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            _ => return Err(format!("accessor {index} has a type that does not suit its use")),
        };
        let array = |view: usize, offset: u32, count: u32, component_type: u32, width: usize| {
            let (size, read) = component(component_type, accessor.normalized && width > 1)
                .ok_or_else(|| format!("accessor {index} has the unknown component type {component_type}"))?;
            let (bytes, count) = (self.view(view)?.get(offset as usize..), count as usize);
            let stride = usize::from(self.document.buffer_views[view].byte_stride).max(size * width);
            let needed = count.checked_sub(1).map_or(0, |last| last * stride + size * width);
            let bytes = bytes.and_then(|bytes| bytes.get(..needed));
            let bytes =
                bytes.ok_or_else(|| format!("accessor {index} claims more than its buffer holds; export it again"))?;
            Ok::<_, String>(Array { bytes, count, stride, size, read })
        };
        let sparse = |schema::Sparse { count, indices, values }: &schema::Sparse| {
            let indices = array(indices.buffer_view, indices.byte_offset, *count, indices.component_type, 1)?;
            array(values.buffer_view, values.byte_offset, *count, accessor.component_type, width)
                .map(|values| (indices, values))
        };
        let dense = |view| array(view, accessor.byte_offset, accessor.count, accessor.component_type, width);
        Ok(Accessor {
            index,
            len: accessor.count as usize,
            width,
            dense: accessor.buffer_view.map(dense).transpose()?,
            sparse: accessor.sparse.as_ref().map(sparse).transpose()?,
        })
    }
}

type Read = fn(&[u8]) -> f64;

/// The size of a kind of number, and how to read it.
fn component(code: u32, is_normalized: bool) -> Option<(usize, Read)> {
    Some(match (code, is_normalized) {
        (5120, false) => (1, |b| (b[0] as i8).into()),
        (5120, true) => (1, |b| (f64::from(b[0] as i8) / 127.0).max(-1.0)),
        (5121, false) => (1, |b| b[0].into()),
        (5121, true) => (1, |b| f64::from(b[0]) / 255.0),
        (5122, false) => (2, |b| i16::from_le_bytes([b[0], b[1]]).into()),
        (5122, true) => (2, |b| (f64::from(i16::from_le_bytes([b[0], b[1]])) / 32767.0).max(-1.0)),
        (5123, false) => (2, |b| u16::from_le_bytes([b[0], b[1]]).into()),
        (5123, true) => (2, |b| f64::from(u16::from_le_bytes([b[0], b[1]])) / 65535.0),
        (5125, _) => (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
        (5126, _) => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
        _ => return None,
    })
}

struct Array<'a> {
    bytes: &'a [u8],
    count: usize,
    stride: usize,
    size: usize,
    read: Read,
}

impl Array<'_> {
    fn get(&self, element: usize, component: usize) -> f64 {
        (self.read)(&self.bytes[element * self.stride + component * self.size..])
    }

    /// Where a number is, in a sorted array.
    fn find(&self, wanted: f64) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if self.get(middle, 0) < wanted { (middle + 1, high) } else { (low, middle) };
        }
        (low < self.count && self.get(low, 0) == wanted).then_some(low)
    }
}

pub(super) struct Accessor<'a> {
    index: usize,
    pub len: usize,
    width: usize,
    dense: Option<Array<'a>>,
    /// Which elements are replaced, and by what.
    sparse: Option<(Array<'a>, Array<'a>)>,
}

impl Accessor<'_> {
    /// An element. Components that it lacks keep their values from `defaults`.
    pub fn get<const N: usize>(&self, element: usize, mut defaults: [f64; N]) -> Result<[f64; N], String> {
        if element >= self.len {
            let Self { index, len, .. } = self;
            return Err(format!("it uses element {element} of accessor {index}, which has {len}; export it again"));
        }
        let replaced = self.sparse.as_ref().and_then(|(indices, values)| Some((values, indices.find(element as f64)?)));
        let source = replaced.or(self.dense.as_ref().map(|array| (array, element)));
        for (component, slot) in defaults.iter_mut().enumerate().take(self.width) {
            *slot = source.map_or(0.0, |(array, element)| array.get(element, component));
        }
        Ok(defaults)
    }
}
