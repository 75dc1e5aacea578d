//! The machine that one test asks for, with `machine = "..."`.

use crate::{MachineSettings, Platform, Setup, flycast_can_play};
use anyhow::{Result, ensure};
use dc_sim::InputScript;
use std::path::Path;

pub(super) struct Special {
    settings: MachineSettings,
    input: Option<InputScript>,
}

impl Special {
    /// `input=FILE` is found from `package`. The other words are those of `--machine`.
    pub(super) fn parse(text: &str, package: &Path) -> Result<Self> {
        let (inputs, others): (Vec<_>, Vec<_>) = text.split_whitespace().partition(|word| word.starts_with("input="));
        let file = inputs.last().and_then(|word| word.strip_prefix("input="));
        let input = file.map(|file| InputScript::load(package.join(file))).transpose()?;
        Ok(Self { settings: others.join(" ").parse()?, input })
    }

    /// Fails, with the reason, if `platform` cannot be this machine.
    pub(super) fn check(&self, platform: Platform) -> Result<()> {
        let can_play = |input| match platform {
            Platform::Simulator => true,
            Platform::Flycast => flycast_can_play(input, true),
            Platform::Lxdream | Platform::Console => false,
        };
        ensure!(self.input.as_ref().is_none_or(can_play), "{platform} cannot play its input script");
        self.settings.check(platform)
    }

    pub(super) fn apply(self, setup: &mut Setup) {
        setup.settings.extend(self.settings);
        if let Some(input) = self.input {
            setup.input = input;
        }
    }
}
