//! Minigames, which the VMU runs where they lie: in one piece, from block 0.

use alloc::vec::Vec;

use dc_formats::vmu::card::{Entry, FileKind, Link};

use super::files::{NewFile, store};
use super::volume::Volume;
use super::{Blocks, Error};

/// Moves other files out of the way. A file that is being replaced is in the way too, so the new one is first stored
/// higher up, as a data file that the VMU will not try to run.
pub async fn write(volume: &mut Volume<impl Blocks>, game: &NewFile) -> Result<(), Error> {
    let (name, length) = (game.entry.name.as_ref(), game.entry.blocks as u8);
    volume.place_for(name)?;
    let mut in_the_way = Vec::new();
    for (_, file) in volume.files().filter(|(_, file)| file.name.as_ref() != name) {
        let chain = volume.chain(&file);
        if file.kind == FileKind::Minigame {
            return Err(Error::MinigameExists);
        } else if !chain.is_whole {
            return Err(Error::Damaged);
        }
        in_the_way.extend(chain.blocks.into_iter().filter(|&block| block < length));
    }
    let free = volume.free_blocks(&[]);
    let room = free.iter().take_while(|&&block| block >= length).count();
    let staged = if volume.find(name).is_some() { length.into() } else { 0 };
    let lacking = (staged + in_the_way.len()).saturating_sub(room)
        + usize::from(length.saturating_sub(volume.geometry.user_blocks));
    if lacking > 0 {
        return Err(Error::Full { needed: free.len() + lacking, free: free.len() });
    }

    if staged > 0 {
        store(volume, game, FileKind::Data, &free[..staged]).await?;
    }
    relocate(volume, &in_the_way.into_iter().zip(free[staged..].iter().copied()).collect::<Vec<_>>()).await?;
    let (chain, free): (Vec<u8>, _) = ((0..length).collect(), volume.free_blocks(&[]));
    if !chain.iter().all(|block| free.contains(block)) {
        return Err(Error::Damaged);
    }
    store(volume, game, FileKind::Minigame, &chain).await
}

/// Moves each first block to the second. The copies are complete and linked before anything leads to them, so a chain
/// is whole through any mixture of old links and new.
async fn relocate(volume: &mut Volume<impl Blocks>, moves: &[(u8, u8)]) -> Result<(), Error> {
    let mut destinations: [u8; 256] = core::array::from_fn(|block| block as u8);
    moves.iter().for_each(|&(from, to)| destinations[usize::from(from)] = to);
    let redirect = |link| match link {
        Link::Next(block) => Link::Next(destinations[usize::from(block)]),
        other => other,
    };
    for &(from, to) in moves {
        let mut block = [0; _];
        volume.session.read(from, &mut block).await?;
        volume.session.write(to, &block).await?;
        volume.fat.set(to, redirect(volume.fat.get(from)));
    }
    volume.write_fat().await?;
    for block in 0..volume.geometry.user_blocks {
        volume.fat.set(block, redirect(volume.fat.get(block)));
    }
    volume.write_fat().await?;
    for &(from, to) in moves {
        let place = volume.files().find(|(_, file)| file.first_block == u16::from(from)).map(|(place, _)| place);
        if let Some(place) = place {
            volume.edit_entry(place, |bytes| Entry::set_first_block(bytes, to.into())).await?;
        }
    }
    Ok(())
}
