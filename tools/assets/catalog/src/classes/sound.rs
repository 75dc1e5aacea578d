//! Sounds.

use super::{Class, Output};

/// Becomes an effect or a stream.
pub static SOUND: Class = Class {
    name: "sound",
    extensions: &["wav", "ogg", "oga", "flac", "mp3", "dcsnd"],
    has_signature: |head| {
        let is_wav = head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WAVE");
        is_wav || [&b"OggS"[..], b"fLaC", b"ID3"].iter().any(|signature| head.starts_with(signature))
    },
    output: Output::Extension("dcsnd"),
    marker: "Sound",
    ..Class::BASE
};
