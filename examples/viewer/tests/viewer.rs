//! The viewer's picture and controls; and that any model is on the screen and in front of the eye.

#![no_std]

#[path = "../src/camera.rs"]
mod camera;

use camera::{Camera, Fit};
use dc_boot::testing::{act, observe, screenshot, skip};
use dc_formats::model::{Affine, Bounds};
use dc_hal::{Peripherals, math};

const SCREEN: [f32; 2] = [640.0, 480.0];

fn project(camera: &Camera, [x, y, z]: [f32; 3]) -> [f32; 3] {
    let [x, y, _, w] = camera.matrix(SCREEN).transform([x, y, z, 1.0]);
    [x / w, y / w, w]
}

/// Checks a box's corners from all sides, and returns the furthest that one gets from the middle of the screen.
fn reach(min: [f32; 3], max: [f32; 3]) -> f32 {
    let corners = (0..8).map(|n: usize| core::array::from_fn(|axis| [min, max][n >> axis & 1][axis]));
    let fit = Fit::new(Bounds { min, max }, corners.clone());
    let mut camera = Camera::new();
    let mut reach = 0.0;
    for step in 0..500 {
        camera.turn(0.37, if step % 100 < 50 { 0.07 } else { -0.07 });
        for [x, y, w] in corners
            .clone()
            .map(|corner| project(&camera, fit.place(Affine([[0.0; 3], [0.0; 3], [0.0; 3], corner])).0[3]))
        {
            let from_middle = math::sqrt(math::length_squared([x - 320.0, y - 240.0, 0.0, 0.0]));
            assert!(w > 1.0 && from_middle < 240.0, "{min:?} to {max:?} gave {x}, {y}, {w}");
            reach = from_middle.max(reach);
        }
    }
    reach
}

#[test]
fn any_model_fills_the_screen_without_leaving_it() {
    for size in [1e-20, 0.01, 1.0, 5000.0, 1e30] {
        for offset in [0.0, -3.0, 1e6] {
            for shape in [[1.0, 1.0, 1.0], [1.0, 0.0, 0.3], [0.0, 1.0, 0.0]] {
                assert!(reach([size * offset; 3], shape.map(|side| size * (offset + side))) > 200.0);
            }
        }
    }
    assert!(reach([7.0; 3], [7.0; 3]) < 0.01);
    reach([f32::MIN; 3], [f32::MAX; 3]);
}

#[test]
fn the_front_follows_the_stick_and_zooming_comes_no_nearer() {
    let mut camera = Camera::new();
    let front = camera.axes()[2];
    camera.turn(0.2, 0.2);
    let [x, y, w] = project(&camera, front);
    assert!(x > 340.0 && y > 260.0);
    camera.zoom(100.0);
    let [zoomed_x, _, zoomed_w] = project(&camera, front);
    assert!(zoomed_x > x && zoomed_w == w);
}

#[dc_boot::test(timeout = 20)]
fn the_island_looks_right_and_the_stick_turns_it(console: Peripherals) {
    let (mut frames, mut first_view) = (0, None);
    let script = |gpu: &mut dc_pvr::Gpu| {
        frames += 1;
        let mut view = || gpu.finish().map(|()| observe("screen hash")).unwrap();
        match frames {
            2 => {
                first_view = view();
                screenshot("island");
            }
            5 => {
                assert_eq!(view(), first_view, "the picture changed with no input");
                if !act("+1..+31 A stick 1 0") {
                    skip("its picture is right, but only the simulator lets a test move the stick");
                }
            }
            45 => {
                assert_ne!(view(), first_view, "the stick did not turn the model");
                assert!(act("+1..+4 A press start"));
            }
            55 => assert_eq!(view(), first_view, "Start did not bring the first view back"),
            _ => {}
        }
        assert_eq!(gpu.statistics().dropped, 0);
        frames < 55
    };
    model_viewer::run(console, script).unwrap();
}
