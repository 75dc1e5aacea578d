//! Sound sources, spawn zones, the player, and the ways between scenes.

use dc_formats::scene::{Audio, Component, Player, Spawn, Transition};

use super::entity::Draft;
use super::fields::Fields;
use super::import::Wanted;
use crate::Result;

pub fn audio<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let mut audio = Audio::default();
    fields.amount("Volume", &mut audio.volume)?;
    fields.positive("Pitch", &mut audio.pitch)?;
    fields.set("Loop", &mut audio.loops)?;
    fields.set("PlayOnStart", &mut audio.plays_on_start)?;
    fields.set("Spatialized", &mut audio.is_positional)?;
    fields.set("Position", &mut audio.offset)?;
    fields.amount("MinDistance", &mut audio.min_distance)?;
    fields.amount("MaxDistance", &mut audio.max_distance)?;
    fields.require(audio.min_distance <= audio.max_distance, "`MinDistance` must not be more than `MaxDistance`")?;
    fields.ignore("SoundUUID|SoundHandle|IsPlaying");
    if let Some(path) = fields.main_link("SoundPath|Path", Wanted::SOUND)? {
        audio.path = path;
        draft.components.push(Component::Audio(audio));
    }
    Ok(())
}

pub fn spawn<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let mut spawn = Spawn::default();
    spawn.prefab = fields.link("PrefabPath|Prefab", Wanted::PREFAB)?;
    fields.set("Behaviour|Behavior", &mut spawn.behavior)?;
    let is_for_player = spawn.prefab.is_none() && spawn.behavior.is_empty();
    spawn.is_checkpoint = fields.get("IsCheckpoint")?.unwrap_or(is_for_player);
    fields.set("IsActive", &mut spawn.is_active)?;
    fields.set("SpawnPoint", &mut spawn.point)?;
    fields.size("ZoneSize|SpawnZoneSize", &mut spawn.size)?;
    let (least, most): (Option<u32>, Option<u32>) = (fields.get("Least")?, fields.get("Most")?);
    spawn.most = most.or(least).unwrap_or(spawn.most);
    spawn.least = least.unwrap_or(spawn.most);
    fields.require(spawn.least <= spawn.most, "`Least` must not be more than `Most`")?;
    fields.set("RenderSpawnZoneInScene", &mut spawn.is_drawn)?;
    fields.ignore("SpawnTextureHandle|SpawnTexturePath");
    draft.components.push(Component::Spawn(spawn));
    Ok(())
}

pub fn player<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let mut player = Player::default();
    fields.amount("MovementSpeed", &mut player.movement_speed)?;
    fields.amount("JumpForce", &mut player.jump_force)?;
    fields.set("LookSensitivity", &mut player.look_sensitivity)?;
    draft.components.push(Component::Player(player));
    Ok(())
}

pub fn transition<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let mut transition = Transition::default();
    fields.set("Arrival", &mut transition.arrival)?;
    fields.amount("Fade", &mut transition.fade)?;
    fields.set("Triggered", &mut transition.is_triggered)?;
    if let Some(scene) = fields.main_link("TargetScenePath|Path", Wanted::SCENE)? {
        transition.scene = scene;
        draft.components.push(Component::Transition(transition));
    }
    Ok(())
}
