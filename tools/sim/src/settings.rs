//! The options that can be given as text, by a test's `machine = "..."` or by `--machine`.

use crate::{Error, Options};

impl Options {
    /// Applies one `KEY=VALUE` setting, such as `cable` and `rgb`.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        match key {
            "allow" => {
                for rule in value.split(',') {
                    self.allowed.push(rule.parse()?);
                }
            }
            "cable" => self.cable = value.parse()?,
            "loader" => self.loader = Some(value.parse()?),
            "region" => self.locale.region = value.parse()?,
            "broadcast" => self.locale.broadcast = Some(value.parse()?),
            "language" => self.locale.language = Some(value.parse()?),
            "seed" => {
                self.seed = value.parse().map_err(|_| Error(format!("the seed {value:?} is not a whole number")))?
            }
            _ => return Err(Error(format!("the machine has no setting {key:?}"))),
        }
        Ok(())
    }
}
