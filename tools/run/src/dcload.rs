//! A real console that runs dcload, reached through the user's `dc-tool`.

mod files;
mod reset;
mod tool;
mod upload;

use crate::process;
use anyhow::{Context, Error, Result, bail, ensure};
pub use files::FolderState;
use files::HostFolder;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
pub(crate) use tool::DcTool;

/// The rate at which dcload-serial waits for `dc-tool`.
const FIRST_BAUD: u32 = 57_600;

const USUAL_DEVICE: &str = if cfg!(windows) {
    "COM3"
} else if cfg!(target_os = "macos") {
    "/dev/cu.usbserial-0001"
} else {
    "/dev/ttyUSB0"
};

/// Where a console is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Address {
    /// dcload-serial, on this device.
    Serial(String),
    /// dcload-ip, at this host, which may be followed by a port.
    Ip(String),
}

impl Address {
    /// What follows `dc-tool -t`.
    fn for_tool(&self) -> String {
        let is_com_port = |name: &str| {
            name.to_ascii_uppercase().strip_prefix("COM").is_some_and(|number| number.parse::<u16>().is_ok())
        };
        match self {
            // Windows knows only COM1 to COM9 by their bare names. Elsewhere the path is absolute by now.
            Self::Serial(device) if is_com_port(device) => format!(r"\\.\{device}"),
            Self::Serial(target) | Self::Ip(target) => target.clone(),
        }
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (kind, place) = text.split_once(':').unwrap_or((text, ""));
        let place = place.trim();
        match kind.trim().to_ascii_lowercase().as_str() {
            "serial" => {
                ensure!(!place.is_empty(), "name the device too, as in serial:{USUAL_DEVICE}");
                Ok(Self::Serial(place.into()))
            }
            "ip" => {
                let (host, port) = place.split_once(':').unwrap_or((place, "1"));
                let is_host = !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
                let is_port = port.bytes().all(|byte| byte.is_ascii_digit()) && port.parse().is_ok_and(|n: u16| n > 0);
                ensure!(
                    is_host && is_port,
                    "expected an IPv4 address or a name, as in ip:192.168.1.20 or ip:NAME:PORT"
                );
                Ok(Self::Ip(place.into()))
            }
            _ => bail!("expected serial:DEVICE or ip:ADDRESS"),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Serial(device) => write!(f, "serial:{device}"),
            Self::Ip(host) => write!(f, "ip:{host}"),
        }
    }
}

/// Finds the user's `dc-tool` for one kind of link: `DC_TOOL`, else on `PATH`.
pub fn find_dc_tool(is_serial: bool) -> Result<PathBuf> {
    let name = if is_serial { "dc-tool-ser" } else { "dc-tool-ip" };
    process::find("DC_TOOL", &[name, "dc-tool"])?
        .with_context(|| format!("neither {name} nor dc-tool is on PATH; install it, or name it with DC_TOOL"))
}

/// The link to a console, which lasts for any number of uploads.
pub struct Dcload {
    /// The serial link's rate, where `dc-tool`'s own will not do. A link over IP ignores it.
    pub baud: Option<u32>,
    /// More options for `dc-tool`.
    pub tool_options: Vec<String>,
    /// A shell command that restarts the console.
    pub reset: Option<String>,
    /// How long the loader may take to answer.
    pub patience: Duration,
    address: Address,
    tool: PathBuf,
    state: Mutex<State>,
}

impl fmt::Debug for Dcload {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Dcload").field("address", &self.address).field("tool", &self.tool).finish_non_exhaustive()
    }
}

struct State {
    folder: HostFolder,
    /// The code and constants of the last program, if it ended well and so left them as they were.
    resident: Vec<u8>,
    /// Whether we left a program running, so that the loader cannot answer.
    is_occupied: bool,
}

impl Dcload {
    /// Checks that the device and `dc-tool` are there. Nothing is sent yet.
    pub fn new(mut address: Address) -> Result<Self> {
        if let Address::Serial(device) = &mut address
            && cfg!(unix)
        {
            std::fs::metadata(&device).with_context(|| format!("cannot find {device}; is the adapter plugged in?"))?;
            // Opening one of these waits for a carrier, which the cable does not have.
            if let Some(name) = device.strip_prefix("/dev/tty.") {
                bail!("{device} is for incoming calls; use serial:/dev/cu.{name}");
            }
            // dc-tool runs in another folder.
            *device = std::path::absolute(&device)?.display().to_string();
        }
        let tool = find_dc_tool(matches!(address, Address::Serial(_)))?;
        let state = Mutex::new(State { folder: HostFolder::new()?, resident: Vec::new(), is_occupied: false });
        let patience = Duration::from_secs(5);
        Ok(Self { baud: None, tool_options: Vec::new(), reset: None, patience, address, tool, state })
    }

    /// Where the console is.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Makes the contents of `folders` the files that programs can open. A running program sees the change.
    pub fn serve(&self, folders: &[PathBuf]) -> Result<()> {
        self.state().folder.mirror(folders)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::Address;

    #[test]
    fn addresses_are_checked_and_print_as_they_were_typed() {
        for good in ["serial:/dev/ttyUSB0", "serial:COM3", "serial:/dev/by-path/pci-0:1", "ip:127.0.0.1", "ip:dc:53535"]
        {
            assert_eq!(good.parse::<Address>().unwrap().to_string(), good);
        }
        for bad in ["serial", "serial:", "ip:", "ip:a b", "ip:dc:0", "ip:dc:65536", "ip:dc:+1", "ip:::1", "usb:1"] {
            assert!(bad.parse::<Address>().is_err(), "{bad}");
        }
    }

    #[test]
    fn only_com_ports_are_respelt_for_dc_tool() {
        let given =
            ["serial:com12", "serial:/dev/COM3", "ip:com1"].map(|text| text.parse::<Address>().unwrap().for_tool());
        assert_eq!(given, [r"\\.\com12", "/dev/COM3", "com1"]);
    }
}
