//! Other people's files, and what independent readers found in them.

use std::fs;
use std::path::{Path, PathBuf};

use dc_assets::Settings;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::Project;

/// Where the corpus is, if it is there.
pub fn folder() -> Option<PathBuf> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    if !corpus.is_dir() {
        eprintln!("skipped: no corpus at {}", corpus.display());
    }
    corpus.is_dir().then_some(corpus)
}

/// One line of `expected.tsv`.
pub struct Row {
    /// The file's path from the corpus.
    pub name: String,
    /// Where it is.
    pub path: PathBuf,
    /// All that it says, with `; ` between facts.
    pub facts: String,
}

/// Every row but those of stories, which have tests of their own: none without the corpus.
pub fn all() -> Vec<Row> {
    let Some(corpus) = folder() else { return Vec::new() };
    let table = fs::read_to_string(corpus.join("expected.tsv")).unwrap();
    let row = |line: &str| {
        let [name, facts, ..] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        Row { name: name.into(), path: corpus.join(name), facts: facts.into() }
    };
    table.lines().skip(1).filter(|line| !line.starts_with("ink/")).map(row).collect()
}

/// The rows for files with these lower-case extensions: none without the corpus, and else at least one for each.
pub fn rows(extensions: &[&str]) -> Vec<Row> {
    let mut rows = all();
    let has = |row: &Row, extension: &str| row.name.to_lowercase().ends_with(&format!(".{extension}"));
    for extension in extensions {
        assert!(rows.is_empty() || rows.iter().any(|row| has(row, extension)), "the corpus has no .{extension}");
    }
    rows.retain(|row| extensions.iter().any(|extension| has(row, extension)));
    rows
}

/// A hash as the table writes it.
pub fn sha(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))[..16].to_owned()
}

impl Row {
    /// What follows `key=`.
    pub fn fact(&self, key: &str) -> Option<&str> {
        self.facts.split("; ").find_map(|fact| fact.strip_prefix(key)?.strip_prefix('='))
    }

    /// Does what `cargo dc inspect --json` does, and reads its output.
    pub fn inspect(&self) -> dc_assets::Result<Value> {
        Ok(serde_json::from_str(&dc_assets::inspect(&self.path, &Settings::default())?.to_json()).unwrap())
    }

    /// Converts the file, and returns the outputs.
    pub fn convert(&self) -> Project {
        let project = Project::new();
        let converted = dc_assets::convert(std::slice::from_ref(&self.path), &project.output(""), &Settings::default());
        assert!(!converted.unwrap_or_else(|error| panic!("{error}")).files.is_empty(), "{} became nothing", self.name);
        project
    }

    /// Checks all that the row says, and fails on what it does not understand. Returns how many facts that was.
    pub fn check(&self, facts: &Value) -> usize {
        let check = |claim: &&str| match claim.split_once('=') {
            Some((key, _)) if key.ends_with("Component") => {
                let counts = facts["components"].as_object().unwrap().iter().map(|(key, n)| format!("{key}={n}"));
                assert_eq!(counts.collect::<Vec<_>>().join(", "), *claim, "{}", self.name);
            }
            Some(("bbox", expected)) => self.check_box(&facts["bounds"], expected),
            Some(("converted_raw_sha", expected)) => assert_eq!(sha(&export(&self.path, "a.raw")), expected),
            Some((key, expected)) => assert_eq!(spell(key, facts), expected, "{key} of {}", self.name),
            None => self.check_remark(claim),
        };
        self.facts.split("; ").inspect(check).count()
    }

    fn check_box(&self, bounds: &Value, expected: &str) {
        let numbers = expected.replace("..", " ").replace(['[', ']'], "");
        let expected: Vec<f64> = numbers.split(' ').map(|word| word.parse().unwrap()).collect();
        let found: [[f64; 3]; 2] = serde_json::from_value(bounds.clone()).unwrap();
        // The table has five significant digits.
        let tolerance = expected.iter().fold(0.0, |most, value| value.abs().max(most)) * 2e-4;
        let is_near = (0..6).all(|n| (found.as_flattened()[n] - expected[n]).abs() <= tolerance);
        assert!(is_near, "{}: {bounds} should be {expected:?}", self.name);
    }

    fn check_remark(&self, remark: &str) {
        match remark {
            // These say why the table's reader could not count the file's components.
            "uses YAML explicit keys ('? ')" => assert!(fs::read_to_string(&self.path).unwrap().contains(" ? ")),
            "PyYAML safe_load rejects it" => {}
            _ if remark.starts_with("equals ") || remark.starts_with("pixels equal ") => {
                let source = remark.split([' ', ',']).find(|word| word.starts_with("src/")).unwrap();
                let output = export(&self.path.with_file_name(source), self.name.rsplit('/').next().unwrap());
                assert!(output == fs::read(&self.path).unwrap(), "{source} does not become {}", self.name);
            }
            _ => panic!("{}: nothing checks `{remark}`", self.name),
        }
    }
}

fn export(source: &Path, name: &str) -> Vec<u8> {
    let project = Project::new();
    dc_assets::convert(&[source.to_owned()], &project.output(name), &Settings::default()).unwrap();
    project.read(name).to_vec()
}

/// What `inspect` found for one of the table's keys, as the table would write it.
fn spell(key: &str, facts: &Value) -> String {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let list = |key: &str, separator, item: &dyn Fn(&Value) -> String| {
        facts[key].as_array().into_iter().flatten().map(item).collect::<Vec<_>>().join(separator)
    };
    match key {
        "animations" | "base" | "blender" | "channels" | "compression" | "data_bytes" | "data_format" | "encoding"
        | "entities" | "frames" | "glyphs" | "images" | "items" | "kernings" | "length_field" | "meshes" | "mode"
        | "name" | "nodes" | "objects" | "pages" | "pixel_format" | "pixels_sha" | "rate" | "rgba8_sha" | "skins"
        | "slots" | "sprites" | "topmost" | "triangles" | "type" | "version" | "vertices" => text(&facts[key]),
        "assets" => text(&facts["items"]),
        "dataVersion" => text(&facts["data_version"]),
        "lineHeight" => text(&facts["line_height"]),
        "Name" => text(&facts["name"]),
        "PVRT_at" => text(&facts["header_offset"]),
        "StartScene" => text(&facts["start_scene"]),
        "size" | "atlas" => format!("{}x{}", facts["width"], facts["height"]),
        "A" => list("letter_a", "x", &text),
        "A(x,y,w,h,xadvance)" => list("letter_a", ",", &text),
        "sections" => list("sections", ",", &text),
        "meshes(verts/faces)" => list("vertices_and_faces", ",", &|mesh| format!("{}/{}", mesh[0], mesh[1])),
        "name:size:sha" | "path:size:sha" => list("files", " ", &|file| {
            let mark = if file["shares"].is_null() { "" } else { ":ref" };
            format!("{}:{}:{}{mark}", text(&file["name"]), file["size"], text(&file["sha"]))
        }),
        // The table has libsndfile's names, and `inspect` FFmpeg's.
        "coding" => match &*text(&facts[key]) {
            "pcm_s16le" => "PCM_16".into(),
            "pcm_s24le" => "PCM_24".into(),
            "pcm_f32le" => "FLOAT".into(),
            other => other.to_uppercase(),
        },
        _ => panic!("nothing checks the key `{key}`"),
    }
}
