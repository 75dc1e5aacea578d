//! Arranges converted assets as they go onto the disc.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use dc_formats::pack::{MAIN_PACK, SOUND_PACK};

use super::{Item, Mode, PackSettings, PackSummary, write};
use crate::files::sweep;
use crate::folder::lock_state;
use crate::job::Contents;
use crate::{Error, Report, Result};

/// What [`stage_disc`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Staged {
    /// The folder whose contents go in the disc's root.
    pub folder: PathBuf,
    /// The name and the summary of each pack there.
    pub packs: Vec<(&'static str, PackSummary)>,
}

/// Packs what [`convert_folder`](crate::convert_folder) left in `converted`.
///
/// The result lasts until either is next called for that folder, so a caller that may run twice at once needs a lock of
/// its own around both calls and its reading of the result.
pub fn stage_disc(report: &Report, converted: &Path, settings: &PackSettings) -> Result<Staged> {
    let (state, _lock) = lock_state(converted)?;
    let root = state.join("disc");
    if settings.mode == Mode::Raw {
        if root.exists() {
            fs::remove_dir_all(&root).map_err(Error::io(&root, "clear it"))?;
        }
        return Ok(Staged { folder: converted.to_owned(), packs: Vec::new() });
    }
    let (mut main, mut sounds, mut loose) = (Vec::new(), Vec::new(), HashSet::new());
    for (asset, name) in report.assets.iter().flat_map(|asset| asset.outputs.iter().map(move |name| (asset, name))) {
        if [MAIN_PACK, SOUND_PACK].iter().any(|pack| pack.eq_ignore_ascii_case(name)) {
            let message = format!("it would become {name}, which is the name of the game's own pack; rename it");
            return Err(Error::new(Path::new(&asset.name), message));
        } else if asset.may_pack {
            let pack = if asset.is_sound && settings.sound_pack { &mut sounds } else { &mut main };
            pack.push(Item::from_file(name.clone(), converted.join(name), asset.may_compress)?);
        } else {
            loose.insert(name.as_str());
        }
    }
    let has_sounds = !sounds.is_empty();
    let is_pack = |name: &str| name == MAIN_PACK || (name == SOUND_PACK && has_sounds);
    fs::create_dir_all(&root).and_then(|()| sweep(&root, "", &is_pack)).map_err(Error::io(&root, "clear it"))?;
    for name in loose {
        let (from, to) = (converted.join(name), root.join(name));
        let linked = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::hard_link(&from, &to));
        linked.or_else(|_| Contents::CopyOf(from).store(&state, &to))?;
    }
    let packs = [(MAIN_PACK, main), (SOUND_PACK, sounds)].into_iter().filter(|(name, _)| is_pack(name));
    let write = |(name, items)| write::write_file(items, settings, &state, &root.join(name)).map(|made| (name, made));
    let packs = packs.map(write).collect::<Result<_>>()?;
    Ok(Staged { folder: root, packs })
}
