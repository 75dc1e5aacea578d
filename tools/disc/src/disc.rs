//! Puts a disc together: IP.BIN, the file system, and the sessions around them.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::boot_file::BootFile;
use crate::error::{Error, Result};
use crate::header::Header;
use crate::iso::{self, Folder, Volume};
use crate::licence::Licence;
use crate::logo::Logo;
use crate::track::{CD_CAPACITY, RUN_OUT, SESSION_GAP, SHORTEST_TRACK, Track, TrackKind, mebibytes};
use crate::{cdi, files, ip_bin, scramble};

/// Empty sectors after the file system, for drives that read ahead.
const POSTGAP: u32 = 150;

/// How a disc's two sessions are filled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// A short silent track, then the file system. Written `audio-data`.
    #[default]
    AudioData,
    /// The file system, then a short track that leads back to it. Written `data-data`.
    DataData,
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().replace(['/', '_', '+', ' '], "-").as_str() {
            "audio-data" => Ok(Self::AudioData),
            "data-data" => Ok(Self::DataData),
            _ => Err(Error::new(format!("{text:?} is not a disc layout; choose audio-data or data-data"))),
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AudioData => "audio-data",
            Self::DataData => "data-data",
        })
    }
}

/// What [`Disc::write_cdi`] wrote.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The image's size.
    pub bytes: u64,
    /// How many files are on the disc, counting the boot file.
    pub files: usize,
    /// How much of a CD it takes, gaps included.
    pub sectors: u32,
}

/// A bootable disc, ready to be written as an image.
#[derive(Clone, Debug)]
pub struct Disc {
    /// The title, regions and so on.
    pub header: Header,
    /// How the sessions are filled.
    pub layout: Layout,
    /// The picture on the licence screen.
    pub logo: Option<Logo>,
    /// Without this, the disc boots in emulators only.
    pub licence: Option<Licence>,
    root: Folder,
}

/// What fills a track. Empty sectors follow, up to the track's length.
enum Content {
    Silence,
    FileSystem,
    /// IP.BIN and the volume descriptors again, which point into the first session.
    Signpost,
}

impl Disc {
    /// A disc that holds only `program`, with the default header and logo and no licence block.
    pub fn new(program: BootFile) -> Self {
        Self {
            header: Header::default(),
            layout: Layout::default(),
            logo: Some(Logo::default()),
            licence: None,
            root: Folder::with_boot_file(scramble::scramble(program.bytes())),
        }
    }

    /// Puts a folder's contents in the disc's root, following symbolic links. Files are read when the image is written.
    ///
    /// Folders of the same name are merged. Files whose names differ at most in ASCII case are an error.
    pub fn add_folder(&mut self, folder: impl AsRef<Path>) -> Result<()> {
        let mut root = self.root.clone();
        root.add(folder.as_ref())?;
        self.root = root;
        Ok(())
    }

    /// Writes a DiscJuggler image. The same input always gives the same bytes, and a failure leaves `path` as it was.
    pub fn write_cdi(&self, path: impl AsRef<Path>) -> Result<Summary> {
        let path = path.as_ref();
        if self.root.holds(path) {
            return Err(Error::at(
                path,
                "is among the files that go on the disc; write the image outside their folder",
            ));
        }
        let volume_start = match self.layout {
            Layout::AudioData => SHORTEST_TRACK + RUN_OUT + SESSION_GAP,
            Layout::DataData => 0,
        };
        let volume = Volume::plan(&self.root, &self.header, volume_start);
        let (tracks, contents): (Vec<Track>, Vec<Content>) = self.tracks(volume.sectors()).into_iter().unzip();
        let sectors = tracks.last().map_or(0, Track::end);
        if sectors > CD_CAPACITY {
            let excess = mebibytes(u64::from(sectors - CD_CAPACITY));
            return Err(Error::at(path, format!("would not fit an 80-minute CD-R; remove {excess} MiB of files")));
        }

        let ip_bin = ip_bin::build(&self.header, self.licence.as_ref(), self.logo.as_ref());
        let mut bytes = 0;
        files::write_atomically(path, |output| {
            let mut writer = cdi::Writer::new(output, path);
            for (track, content) in tracks.iter().zip(contents) {
                writer.track(track, |put| match content {
                    Content::Silence => Ok(()),
                    Content::FileSystem => volume.write(&ip_bin, put),
                    Content::Signpost => volume.write_front(&ip_bin, put),
                })?;
            }
            bytes = writer.finish(&tracks, &iso::volume_name(&self.header))?;
            Ok(())
        })?;
        Ok(Summary { bytes, files: volume.file_count(), sectors })
    }

    fn tracks(&self, volume_sectors: u32) -> Vec<(Track, Content)> {
        let sessions = match self.layout {
            Layout::AudioData => [Content::Silence, Content::FileSystem],
            Layout::DataData => [Content::FileSystem, Content::Signpost],
        };
        let mut start = 0;
        let place = |(number, content)| {
            let (kind, used) = match content {
                Content::Silence => (TrackKind::Audio, 0),
                Content::FileSystem => (TrackKind::Mode2, volume_sectors + POSTGAP),
                Content::Signpost => (TrackKind::Mode2, 0),
            };
            let track = Track { number, session: number, kind, start, sectors: used.max(SHORTEST_TRACK) + RUN_OUT };
            start = track.end() + SESSION_GAP;
            (track, content)
        };
        (1..).zip(sessions).map(place).collect()
    }
}
