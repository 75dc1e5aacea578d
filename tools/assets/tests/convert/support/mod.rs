//! What the tests of every kind share.

pub mod corpus;
pub mod fuzz;

use std::fs;
use std::path::PathBuf;

use dc_assets::{Facts, Failure, Report, Settings};
use dc_formats::Buffer;

/// Whether slow tests run at their full length.
pub fn is_soaking() -> bool {
    std::env::var_os("DC_SOAK").is_some_and(|soak| soak == "1")
}

/// An assets folder and its output.
pub struct Project(tempfile::TempDir);

impl Default for Project {
    fn default() -> Self {
        Self::new()
    }
}

impl Project {
    /// An empty one, which is deleted when it is dropped.
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.asset("")).unwrap();
        project
    }

    /// The path of a source.
    pub fn asset(&self, name: &str) -> PathBuf {
        self.0.path().join("assets").join(name)
    }

    /// The path of an output.
    pub fn output(&self, name: &str) -> PathBuf {
        self.0.path().join("out").join(name)
    }

    /// Writes a source.
    pub fn put(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.asset(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Replaces the settings, as in `json!({ "*.png": { "mipmaps": true } })`.
    pub fn set(&self, table: serde_json::Value) -> &Self {
        fs::write(self.0.path().join("settings"), table.to_string()).unwrap();
        self
    }

    fn settings(&self) -> Settings {
        let table = fs::read(self.0.path().join("settings")).map(|bytes| serde_json::from_slice(&bytes).unwrap());
        Settings::from_table(&table.unwrap_or_default()).unwrap()
    }

    /// Does what `cargo dc build` does.
    pub fn convert(&self) -> Result<Report, Failure> {
        dc_assets::convert_folder(&self.asset(""), &self.output(""), &self.settings(), &|_| {})
    }

    /// Does what `cargo dc convert NAME -o OUTPUT` does, and returns that output.
    pub fn export(&self, name: &str, output: &str) -> Result<Buffer, Failure> {
        dc_assets::convert(&[self.asset(name)], &self.output(output), &self.settings()).map(|_| self.read(output))
    }

    /// Does what `cargo dc inspect NAME` does.
    pub fn inspect(&self, name: &str) -> dc_assets::Result<Facts> {
        dc_assets::inspect(&self.asset(name), &self.settings())
    }

    /// Reads an output.
    #[track_caller]
    pub fn read(&self, name: &str) -> Buffer {
        Buffer::from(&fs::read(self.output(name)).unwrap()[..])
    }

    /// Converts, and returns one of the outputs.
    #[track_caller]
    pub fn result(&self, name: &str) -> Buffer {
        self.convert().unwrap();
        self.read(name)
    }

    /// Converts, and checks that this fails with a message that holds `expected`.
    #[track_caller]
    pub fn assert_fails(&self, expected: &str) {
        let message = self.convert().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
