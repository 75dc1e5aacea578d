//! `--on`, and the options of a link to a real console.

use super::run::seconds;
use anyhow::{Context, Error, Result, ensure};
use clap::Args;
use dc_run::{Address, Dcload, Platform};
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

const BAUD_RATES: std::ops::RangeInclusive<u32> = 9600..=4_000_000;

#[derive(Clone)]
pub enum Place {
    Flycast,
    Lxdream,
    Sim,
    Console(Address),
}

impl Place {
    pub fn platform(&self) -> Platform {
        match self {
            Self::Flycast => Platform::Flycast,
            Self::Lxdream => Platform::Lxdream,
            Self::Sim => Platform::Simulator,
            Self::Console(_) => Platform::Console,
        }
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let lower = text.to_ascii_lowercase();
        Ok(match lower.as_str() {
            "flycast" => Self::Flycast,
            "lxdream" => Self::Lxdream,
            "sim" | "simulator" => Self::Sim,
            _ => {
                let is_link = matches!(lower.split(':').next().map(str::trim), Some("serial" | "ip"));
                ensure!(is_link, "expected sim, flycast, lxdream, serial:DEVICE or ip:ADDRESS");
                Self::Console(text.parse()?)
            }
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flycast => f.write_str("flycast"),
            Self::Lxdream => f.write_str("lxdream"),
            Self::Sim => f.write_str("sim"),
            Self::Console(address) => address.fmt(f),
        }
    }
}

#[derive(Args)]
pub struct LinkOptions {
    /// The serial link's rate once dcload has answered [default: DC_BAUD, else dc-tool's own]
    #[arg(long, value_name = "RATE", value_parser = baud, help_heading = "A real console")]
    baud: Option<u32>,
    /// A shell command that restarts the console when it does not answer [default: DC_RESET]
    #[arg(long, value_name = "COMMAND", help_heading = "A real console")]
    reset: Option<String>,
    /// How long dcload may take to answer [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "A real console")]
    link_timeout: Option<Duration>,
}

fn baud(text: &str) -> Result<u32> {
    let rate = text.trim().replace(['_', ','], "").parse().ok().filter(|rate| BAUD_RATES.contains(rate));
    rate.with_context(|| format!("expected a rate from {} to {}, such as 115200", BAUD_RATES.start(), BAUD_RATES.end()))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

impl LinkOptions {
    /// The link to `place`, if that is a console.
    pub fn open(&self, place: &Place) -> Result<Option<Dcload>> {
        let is_serial = matches!(place, Place::Console(Address::Serial(_)));
        ensure!(is_serial || self.baud.is_none(), "--baud is for `--on serial:DEVICE`");
        let Place::Console(address) = place else {
            ensure!(
                self.reset.is_none() && self.link_timeout.is_none(),
                "--reset and --link-timeout are for `--on serial:DEVICE` and `--on ip:ADDRESS`"
            );
            return Ok(None);
        };
        let mut link = Dcload::new(address.clone())?;
        link.baud = match (self.baud, variable("DC_BAUD").filter(|_| is_serial)) {
            (None, Some(text)) => Some(baud(&text).with_context(|| format!("DC_BAUD is `{text}`"))?),
            (given, _) => given,
        };
        link.reset = self.reset.clone().or_else(|| variable("DC_RESET"));
        link.patience = self.link_timeout.unwrap_or(link.patience);
        link.tool_options =
            variable("DC_TOOL_OPTIONS").unwrap_or_default().split_whitespace().map(Into::into).collect();
        Ok(Some(link))
    }
}
