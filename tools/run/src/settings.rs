//! A machine described in words, such as `cable=rgb region=europe`.

use crate::{Platform, flycast};
use anyhow::{Context, Error, Result, bail};
use std::str::FromStr;

/// Settings that the simulator accepts. Another platform may lack some.
#[derive(Clone, Debug, Default)]
pub struct MachineSettings(Vec<(String, String)>);

impl MachineSettings {
    /// Adds `others`, which overrule these.
    pub(crate) fn extend(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// Fails, naming the setting, if `platform` cannot be set up like this.
    pub fn check(&self, platform: Platform) -> Result<()> {
        match platform {
            Platform::Flycast => flycast::configuration(self).map(drop),
            Platform::Simulator => Ok(()),
            // These enforce no rules, so they are all allowed already.
            Platform::Lxdream | Platform::Console => match self.iter().find(|(key, _)| *key != "allow") {
                Some((key, value)) => bail!("{platform} cannot be set to {key}={value}"),
                None => Ok(()),
            },
        }
    }
}

impl FromStr for MachineSettings {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = |word: &str| {
            let (key, value) =
                word.split_once('=').with_context(|| format!("{word:?} is not KEY=VALUE, like cable=rgb"))?;
            dc_sim::Options::default().set(key, value)?;
            Ok((key.into(), value.into()))
        };
        text.split_whitespace().map(parse).collect::<Result<_>>().map(Self)
    }
}
