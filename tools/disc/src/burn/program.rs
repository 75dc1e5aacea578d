//! The command lines and answers of cdrecord, and of wodim and cdrskin, which imitate it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use super::BurnOptions;
use super::session::Session;
use crate::error::{Error, IoContext, Result};

/// In order of preference: cdrskin cannot write Mode 2.
const PROGRAMS: [&str; 3] = ["cdrecord", "wodim", "cdrskin"];

const HOW_TO_INSTALL: &str = if cfg!(windows) {
    "install cdrtools, or burn the CDI with ImgBurn or DiscJuggler"
} else if cfg!(target_os = "macos") {
    "install cdrtools, as with `brew install cdrtools`"
} else {
    "install one"
};
/// What `-msinfo` has cdrecord and wodim say of a disc whose last session is closed.
const CLOSED: &str = "Cannot read first writable address";

/// An installed cdrecord, wodim or cdrskin.
#[derive(Clone, Debug)]
pub struct Burner {
    path: PathBuf,
    is_assumed: bool,
}

/// cdrecord, whether or not it is installed, which is enough for a dry run.
impl Default for Burner {
    fn default() -> Self {
        Self { path: PROGRAMS[0].into(), is_assumed: true }
    }
}

impl Burner {
    /// The program that `DC_BURNER` names, or else the first of cdrecord, wodim and cdrskin on `PATH`.
    pub fn find() -> Result<Self> {
        if let Some(chosen) = env::var_os("DC_BURNER").filter(|chosen| !chosen.is_empty()) {
            return Self::at(chosen);
        }
        let found = PROGRAMS.iter().find_map(|name| Self::at(name).ok());
        found.ok_or_else(|| {
            Error::new(format!("cannot find cdrecord, wodim or cdrskin on PATH or in DC_BURNER; {HOW_TO_INSTALL}"))
        })
    }

    /// The program at a path, or of that name on `PATH`.
    pub fn at(program: impl AsRef<Path>) -> Result<Self> {
        let program = program.as_ref();
        let places: Vec<PathBuf> = match program.components().count() {
            1 => {
                env::split_paths(&env::var_os("PATH").unwrap_or_default()).map(|folder| folder.join(program)).collect()
            }
            _ => vec![program.to_owned()],
        };
        let mut candidates =
            places.into_iter().flat_map(|place| [place.with_added_extension(env::consts::EXE_EXTENSION), place]);
        let path = candidates.find(|candidate| candidate.is_file());
        let path =
            path.ok_or_else(|| Error::at(program, "no such program; name an installed cdrecord, wodim or cdrskin"))?;
        // It is run from the folder that holds the tracks.
        Ok(Self { path: std::path::absolute(&path).reading(&path)?, is_assumed: false })
    }

    /// Where the program is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn command(&self, arguments: &[String]) -> Command {
        let mut command = Command::new(&self.path);
        command.args(arguments).env("LC_ALL", "C").stdin(Stdio::null());
        command
    }

    fn cannot_run(&self, cause: io::Error) -> Error {
        Error::new(format!("cannot run {}: {cause}", self.path.display()))
    }

    /// All that the program prints. Its exit status says little: wodim gives 0 for questions that it could not answer.
    fn ask(&self, arguments: &[String]) -> Result<String> {
        let output = self.command(arguments).output().map_err(|cause| self.cannot_run(cause))?;
        Ok(String::from_utf8_lossy(&[output.stdout, output.stderr].join(&b'\n')).into_owned())
    }
}

pub(super) struct Blank {
    /// The last address at which the lead-out may start.
    pub(super) capacity: u32,
    pub(super) is_rewritable: bool,
}

/// A burning program, aimed at a drive.
pub(super) struct Drive<'a> {
    burner: &'a Burner,
    options: &'a BurnOptions,
    is_cdrskin: bool,
}

impl<'a> Drive<'a> {
    pub(super) fn new(burner: &'a Burner, options: &'a BurnOptions) -> Result<Self> {
        // The file's name would not tell: `cdrecord` is often a link to one of the others.
        let is_cdrskin = !burner.is_assumed && burner.ask(&["-version".into()])?.contains("cdrskin");
        Ok(Self { burner, options, is_cdrskin })
    }

    pub(super) fn writes_mode2(&self) -> bool {
        !self.is_cdrskin
    }

    /// Describes the disc in the drive, or refuses one that is not a blank CD.
    pub(super) fn blank(&self) -> Result<Blank> {
        let answer = self.burner.ask(&self.arguments(&["-atip"]))?;
        let capacity = answer.split_once("ATIP start of lead out:");
        let Some(capacity) = capacity.and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok()) else {
            return Err(Error::new(format!(
                "found no recordable CD, so nothing was burnt; insert a blank CD-R, and check the device's name \
                 and that you may write to it. {} said:\n{}",
                self.burner.path.display(),
                answer.trim()
            )));
        };
        let sessions = self.ask_of_sessions()?;
        if next_start_in(&sessions).is_some() || sessions.contains(CLOSED) {
            return Err(Error::new(
                "the disc in the drive has been written to, so nothing was burnt; insert a blank CD-R",
            ));
        }
        Ok(Blank { capacity, is_rewritable: answer.contains("Is erasable") })
    }

    /// Where the next session would start, if the disc has a session and is still open.
    pub(super) fn next_session_start(&self) -> Result<Option<u32>> {
        Ok(next_start_in(&self.ask_of_sessions()?))
    }

    fn ask_of_sessions(&self) -> Result<String> {
        self.burner.ask(&self.arguments(&["-msinfo"]))
    }

    pub(super) fn write(&self, session: &Session, folder: &Path) -> Result<()> {
        let mut command = self.burner.command(&self.write_arguments(session));
        let status = command.current_dir(folder).stdout(io::stderr()).status();
        let status = status.map_err(|cause| self.burner.cannot_run(cause))?;
        if status.success() {
            return Ok(());
        }
        Err(Error::new(format!(
            "{} failed on session {} ({status}); see its messages above, then try a new blank at a lower speed",
            self.burner.path.display(),
            session.tracks[0].session
        )))
    }

    /// The commands of a whole burn, for people to read.
    pub(super) fn commands(&self, first: &Session, second: &Session) -> [String; 5] {
        let (atip, msinfo) = (self.arguments(&["-atip"]), self.arguments(&["-msinfo"]));
        [atip, msinfo.clone(), self.write_arguments(first), msinfo, self.write_arguments(second)].map(|arguments| {
            let words = [self.burner.path.display().to_string()].into_iter().chain(arguments);
            words.map(quoted).collect::<Vec<_>>().join(" ")
        })
    }

    fn arguments(&self, options: &[&str]) -> Vec<String> {
        let device = self.options.device.iter().map(|device| format!("dev={device}"));
        device.chain(options.iter().map(|&option| option.into())).collect()
    }

    pub(super) fn write_arguments(&self, session: &Session) -> Vec<String> {
        let mut arguments = self.arguments(&["-v", "-tao", if session.is_last { "-eject" } else { "-multi" }]);
        arguments.extend(self.options.speed.map(|speed| format!("speed={speed}")));
        for track in session.tracks {
            let mode: &[&str] = match (track.is_data(), self.is_cdrskin) {
                (false, _) => &["-audio", "-swab"],
                // Form 1 from 2,048 bytes a sector; the drive adds subheaders and error codes.
                (true, false) => &["-xa"],
                (true, true) => &["-data"],
            };
            arguments.extend(mode.iter().map(|&option| option.into()));
            arguments.push(Session::file_name(track));
        }
        arguments
    }
}

fn next_start_in(answer: &str) -> Option<u32> {
    answer.lines().find_map(|line| {
        let (last, next) = line.trim().split_once(',')?;
        last.parse::<u32>().and(next.parse()).ok().filter(|&next| next > 0)
    })
}

fn quoted(word: String) -> String {
    if word.chars().all(|character| character.is_ascii_alphanumeric() || "-_=/.,:".contains(character)) {
        word
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
