//! Puts a disc together: IP.BIN, the file system, and the sessions around them.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::audio::Song;
use crate::boot_file::BootFile;
use crate::error::{Error, Result};
use crate::header::Header;
use crate::iso::{self, Folder, Volume};
use crate::licence::Licence;
use crate::logo::Logo;
use crate::track::{CD_CAPACITY, PREGAP, RUN_OUT, SESSION_GAP, SHORTEST_TRACK, Track, TrackKind, mebibytes};
use crate::{cdi, files, ip_bin, scramble};

/// Empty sectors after the file system, for drives that read ahead.
const POSTGAP: u32 = 150;
/// A CD has 99 tracks, and either layout needs at most two for data.
const MOST_SONGS: usize = 97;

/// How a disc's two sessions are filled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// The audio tracks, or else a short silent one, then the file system. Written `audio-data`.
    #[default]
    AudioData,
    /// The file system and the audio tracks, then a short track that leads back to it. Written `data-data`.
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
    songs: Vec<Song>,
}

/// What fills a track. Empty sectors follow, up to the track's length.
enum Content<'a> {
    Silence,
    Song(&'a Song),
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
            songs: Vec::new(),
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

    /// Adds a CD audio track after those already added. The WAV file may be mono or stereo, at 4 to 384 kHz, with samples
    /// of 8 to 32 bits. It is converted when the image is written, and padded with silence to four seconds.
    pub fn add_audio(&mut self, wav: impl AsRef<Path>) -> Result<()> {
        let song = Song::from_wav(wav.as_ref())?;
        if self.songs.len() == MOST_SONGS {
            return Err(Error::at(&song.path, format!("is one audio track too many; the limit is {MOST_SONGS}")));
        } else if self.songs.iter().chain([&song]).map(Song::sectors).sum::<u64>() > CD_CAPACITY.into() {
            return Err(Error::at(&song.path, "takes the audio tracks past the 80 minutes of a CD-R; shorten them"));
        }
        self.songs.push(song);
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
        if let Ok(output) = path.canonicalize()
            && self.songs.iter().any(|song| song.path.canonicalize().is_ok_and(|song| song == output))
        {
            return Err(Error::at(path, "is one of the audio tracks; give the image another name"));
        }
        // Only tracks whose length is known come before the file system.
        let placed = self.tracks(0).into_iter().find(|(_, content)| matches!(content, Content::FileSystem));
        let volume = Volume::plan(&self.root, &self.header, placed.map_or(0, |(track, _)| track.start));
        let (tracks, contents): (Vec<Track>, Vec<Content>) = self.tracks(volume.sectors()).into_iter().unzip();
        let sectors = tracks.last().map_or(0, Track::end);
        if sectors > CD_CAPACITY {
            let excess = mebibytes(u64::from(sectors - CD_CAPACITY));
            return Err(Error::at(
                path,
                format!(
                    "would not fit an 80-minute CD-R; remove {excess} MiB of files{}",
                    self.or_audio(sectors - CD_CAPACITY)
                ),
            ));
        }

        let ip_bin = ip_bin::build(&self.header, self.licence.as_ref(), self.logo.as_ref());
        let mut bytes = 0;
        files::write_atomically(path, |output| {
            let mut writer = cdi::Writer::new(output, path);
            for (track, content) in tracks.iter().zip(contents) {
                match content {
                    Content::Silence => writer.track(track, |_| Ok(())),
                    Content::Song(song) => writer.song(track, song),
                    Content::FileSystem => writer.track(track, |put| volume.write(&ip_bin, put)),
                    Content::Signpost => writer.track(track, |put| volume.write_front(&ip_bin, put)),
                }?;
            }
            bytes = writer.finish(&tracks, &iso::volume_name(&self.header))?;
            Ok(())
        })?;
        Ok(Summary { bytes, files: volume.file_count(), sectors })
    }

    fn or_audio(&self, sectors: u32) -> String {
        if self.songs.is_empty() { String::new() } else { format!(", or {} seconds of audio", sectors.div_ceil(75)) }
    }

    fn tracks(&self, volume_sectors: u32) -> Vec<(Track, Content<'_>)> {
        let songs = self.songs.iter().map(Content::Song);
        let (first_session, last): (Vec<Content>, _) = match self.layout {
            Layout::AudioData if self.songs.is_empty() => (vec![Content::Silence], Content::FileSystem),
            Layout::AudioData => (songs.collect(), Content::FileSystem),
            Layout::DataData => ([Content::FileSystem].into_iter().chain(songs).collect(), Content::Signpost),
        };
        let mut end = None;
        let place = |(number, (session, content))| {
            let (kind, used) = match content {
                Content::Silence => (TrackKind::Audio, 0),
                Content::Song(song) => (TrackKind::Audio, song.sectors() as u32),
                Content::FileSystem => (TrackKind::Mode2, volume_sectors + POSTGAP),
                Content::Signpost => (TrackKind::Mode2, 0),
            };
            let start = end.map_or(0, |end| end + if session == 2 { SESSION_GAP } else { PREGAP });
            let track = Track { number, session, kind, start, sectors: used.max(SHORTEST_TRACK) + RUN_OUT };
            end = Some(track.end());
            (track, content)
        };
        (1..).zip(first_session.into_iter().map(|content| (1, content)).chain([(2, last)])).map(place).collect()
    }
}
