use alloc::string::ToString;

use dc_formats::model::{self, Bounds, Builder, Keys, Track, VectorKey};

use super::*;
use crate::Transform;
use crate::cache::{Cache, Handle};
use crate::files::Files;
use crate::math::{Vec3, vec3};
use crate::world::World;

/// An arm, with a hand one unit above it. In one second `slide` takes the arm 4 along X; `lift` holds it 8 up.
fn rig(cache: &Cache) -> Handle<crate::asset::Model> {
    let mut builder = Builder::new();
    let arm = builder.add_node("arm", None, None, model::Transform::IDENTITY);
    let above = model::Transform { translation: [0.0, 1.0, 0.0], ..model::Transform::IDENTITY };
    builder.add_node("hand", Some(arm), None, above);
    for (name, from, to) in [("slide", [0.0; 3], [4.0, 0.0, 0.0]), ("lift", [0.0, 8.0, 0.0], [0.0, 8.0, 0.0])] {
        let keys = [VectorKey { time: 0.0, value: from }, VectorKey { time: 1.0, value: to }];
        builder.add_animation(name, 1.0, [Track { node: arm, keys: Keys::Translation(&keys) }]);
    }
    cache.add_model("rig", builder.finish(Bounds::around([])).unwrap()).unwrap()
}

fn with_animator(test: impl FnOnce(Animator)) {
    let cache = Cache::new(Files::from_parts(None, None).unwrap());
    test(Animator::new(&rig(&cache)));
}

fn arm_after(animator: &mut Animator, seconds: f32) -> [f32; 3] {
    animator.advance(seconds).unwrap();
    animator.joint("ARM").unwrap().translation.into()
}

#[test]
fn playing_a_clip_again_does_not_restart_it() {
    with_animator(|mut animator| {
        for expected in [1.5, 3.0, 0.5] {
            animator.play("Slide");
            assert_eq!(arm_after(&mut animator, 0.375), [expected, 0.0, 0.0]);
        }
        assert_eq!(animator.placements(0.5)[1].0[3], [3.75, 1.0, 0.0]);
    });
}

#[test]
fn a_single_play_finishes_either_way() {
    with_animator(|mut animator| {
        (animator.speed, animator.fade) = (2.0, 0.0);
        animator.play_once("");
        assert_eq!((arm_after(&mut animator, 0.25), animator.is_finished()), ([2.0, 0.0, 0.0], false));
        assert_eq!((arm_after(&mut animator, 0.5), animator.is_finished()), ([4.0, 0.0, 0.0], true));
        animator.speed = -1.0;
        animator.play_once("slide");
        assert_eq!((arm_after(&mut animator, 0.25), animator.is_playing("slide")), ([3.0, 0.0, 0.0], true));
        assert_eq!((arm_after(&mut animator, 1.0), animator.is_playing("slide")), ([0.0; 3], false));
    });
}

#[test]
fn a_crossfade_mixes_two_running_clips_and_can_be_cut_short() {
    with_animator(|mut animator| {
        animator.fade = 0.5;
        animator.play("slide");
        animator.advance(0.25).unwrap();
        animator.play("lift");
        assert_eq!(arm_after(&mut animator, 0.25), [1.0, 4.0, 0.0]);
        animator.stop();
        assert_eq!(animator.joint("arm").unwrap().translation, vec3(1.0, 4.0, 0.0));
        assert_eq!(arm_after(&mut animator, 0.25), [0.5, 2.0, 0.0]);
        assert_eq!((arm_after(&mut animator, 0.25), animator.clip()), ([0.0; 3], None));
    });
}

#[test]
fn an_unknown_clip_is_reported_once_with_the_known_ones() {
    with_animator(|mut animator| {
        animator.play("run");
        let message = animator.advance(0.1).unwrap_err().to_string();
        assert_eq!(message, "rig: there is no clip `run`; it has `slide`, `lift`");
        assert_eq!(arm_after(&mut animator, 0.1), [0.0; 3]);
    });
}

#[test]
fn an_attachment_follows_its_joint_posed_or_not() {
    with_animator(|mut animator| {
        let mut world = World::new();
        let hero = world.spawn((Transform::at(Vec3::Z), Visual::new(animator.model().clone())));
        let sword = world.spawn_child(hero, (Attachment::new("hand").with_offset(Transform::at(Vec3::Y)),));
        attachment::follow(&mut world, true).unwrap();
        assert_eq!(world.position(sword), Some(vec3(0.0, 2.0, 1.0)));

        animator.play("slide");
        animator.advance(0.5).unwrap();
        world.insert_one(hero, animator);
        attachment::follow(&mut world, false).unwrap();
        assert_eq!(world.position(sword), Some(vec3(2.0, 2.0, 1.0)));

        world.insert_one(sword, Attachment::new("foot"));
        let message = attachment::follow(&mut world, false).unwrap_err().to_string();
        assert_eq!(message, "rig: there is no joint `foot`; it has `arm`, `hand`");
    });
}
