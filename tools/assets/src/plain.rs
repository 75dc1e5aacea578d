//! Files that are not converted.

use dc_catalog::classes::plain;

use crate::kind::Kind;
use crate::{Facts, Job, Result};

pub(crate) static COPY: Kind = Kind { class: &plain::COPY, options: &[], convert: copy, inspect, exports: &[] };
pub(crate) static SKIP: Kind = Kind { class: &plain::SKIP, ..COPY };

fn copy(job: &Job) -> Result<()> {
    job.copy()
}

fn inspect(job: &Job) -> Result<Facts> {
    Err(job
        .error("not a kind of file that is known here; if its extension is wrong, name the kind with `--set kind=…`"))
}
