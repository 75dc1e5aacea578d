//! A private X server, whose screen is a file that we can read.

use crate::Picture;
use crate::process::{self, Process, START_LIMIT, log_tail};
use anyhow::{Context, Result, bail, ensure};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const WIDTH: u32 = 640;
const HEIGHT: u32 = 480;

/// Finds the X server that Flycast needs in order to run without a window.
pub fn find_xvfb() -> Result<PathBuf> {
    // Flycast does not draw through X there, even if a server is installed.
    ensure!(
        !cfg!(any(windows, target_os = "macos")),
        "on this system Flycast always has a window, and takes no screenshots; use `--on sim`"
    );
    process::find("DC_XVFB", &["Xvfb"])?.context(
        "Flycast needs Xvfb to run without a window, and there is none on PATH; \
         install it (the `xvfb` package on Debian), or use `--on sim`",
    )
}

pub(crate) struct Screen {
    pub(crate) display: String,
    file: PathBuf,
    _server: Process,
}

impl Screen {
    pub(crate) fn start(folder: &Path) -> Result<Self> {
        let log = folder.join("xvfb.log");
        let mut server = Process::start(
            Command::new(find_xvfb()?)
                .args(["-displayfd", "1", "-nolisten", "tcp", "-nocursor", "-noreset"])
                .args(["-screen", "0", &format!("{WIDTH}x{HEIGHT}x24"), "-fbdir"])
                .arg(folder)
                .stdin(Stdio::null())
                .stdout(Stdio::piped())
                .stderr(File::create(&log)?),
        )?;
        // The server picks a free display, and prints its number when it is ready.
        let output = BufReader::new(server.0.stdout.take().context("Xvfb has no output")?);
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(output.lines().next()));
        let Ok(Some(Ok(number))) = receiver.recv_timeout(START_LIMIT) else {
            bail!("Xvfb did not start{}", log_tail(&log));
        };
        Ok(Self { display: format!(":{number}"), file: folder.join("Xvfb_screen0"), _server: server })
    }

    /// Reads the screen, once the server has caught up with a client that has stopped drawing.
    pub(crate) fn picture(&self) -> Result<Picture> {
        let mut dump = Vec::new();
        for _ in 0..40 {
            std::thread::sleep(Duration::from_millis(25));
            let previous = std::mem::replace(&mut dump, fs::read(&self.file)?);
            if previous == dump {
                break;
            }
        }
        decode_dump(&dump).context("Xvfb's screen is not a 32-bit X window dump")
    }
}

/// An X window dump is a header of big-endian words, a colour map, and rows of pixels.
fn decode_dump(dump: &[u8]) -> Option<Picture> {
    let word = |index: usize| Some(u32::from_be_bytes(*dump.get(index * 4..)?.first_chunk()?));
    let (header_size, width, height) = (word(0)?, word(4)?, word(5)?);
    let (is_big_endian, bits_per_pixel, row_size, colours) = (word(7)? == 1, word(11)?, word(12)?, word(19)?);
    if bits_per_pixel != 32 || row_size != width * 4 {
        return None;
    }
    let rows = dump.get((header_size + colours * 12) as usize..)?.get(..(row_size * height) as usize)?;
    let pixels = rows.as_chunks().0.iter().map(|&[a, b, c, d]| if is_big_endian { [b, c, d] } else { [c, b, a] });
    Some(Picture { width, height, pixels: pixels.collect() })
}
