//! OBJ and MTL files as exporters and people write them.

use std::fmt::Write;

use dc_formats::model::{Material, Model, Wrap};

use super::{Vertex, area, triangles};
use crate::{Project, TRIANGLE, white_png};

fn convert(obj: impl AsRef<[u8]>) -> Vec<[Vertex; 3]> {
    triangles(&Project::new().put("a.obj", obj).result("a.dcmesh"))
}

#[test]
fn concave_faces_are_covered_exactly() {
    let mut random = fastrand::Rng::with_seed(4);
    for case in 0..60 {
        let (axis, corners, side) = (case % 3, random.usize(4..30), [1.0, -1.0][case % 2]);
        let step = std::f32::consts::TAU / corners as f32;
        let radii: Vec<f32> = (0..corners).map(|_| 0.2 + random.f32()).collect();
        let mut obj = String::new();
        for (n, radius) in radii.iter().enumerate() {
            let (sin, cos) = (n as f32 * step * side).sin_cos();
            let mut point = [5.0, radius * cos, radius * sin];
            point.rotate_right(axis);
            writeln!(obj, "v {} {} {}", point[0], point[1], point[2]).unwrap();
        }
        obj += "f";
        obj.extend((1..=corners).map(|n| format!(" {n}")));
        let areas: Vec<f32> = convert(obj).iter().map(|triangle| area(triangle, axis) * side).collect();
        let expected: f32 = (0..corners).map(|n| radii[n] * radii[(n + 1) % corners] * step.sin() / 2.0).sum();
        assert_eq!(areas.len(), corners - 2);
        assert!(areas.iter().all(|&area| area >= -1e-4) && (areas.iter().sum::<f32>() - expected).abs() < 1e-3);
    }
}

#[test]
fn missing_normals_follow_smoothing_groups_or_else_the_angle() {
    let ridge_is_smooth = |drop: f32, smoothing: &str| {
        let roof = format!("v 0 0 0\nv 0 0 1\nv 1 -{drop} 0\nv -1 -{drop} 0\n{smoothing}\nf 1 2 3\nf 2 1 4");
        let triangles = convert(roof);
        let ridge = triangles.as_flattened().iter().find(|vertex| vertex.position == [0.0; 3]).unwrap();
        assert!(ridge.normal[1] > 0);
        ridge.normal == [0, 32767, 0]
    };
    assert!(ridge_is_smooth(0.2, "") && !ridge_is_smooth(1.0, ""));
    assert!(ridge_is_smooth(1.0, "s 1") && !ridge_is_smooth(0.2, "s off"));
}

#[test]
fn corners_may_differ_in_what_they_give() {
    let obj = "v 0 0 0 1 0 0\nv 1 0 0 0 255 0\nv 0 1 0\nvt 0.25 0.75\nvn 0 -3 0\nvn nan nan nan\nf -3/1/1 2 3//2";
    let corners = convert(obj)[0];
    assert!(corners.contains(&Vertex {
        position: [0.0; 3],
        normal: [0, -32767, 0],
        uv: [0.25, 0.25],
        color: 0xFFFF_0000
    }));
    assert!(corners.contains(&Vertex {
        position: [1.0, 0.0, 0.0],
        normal: [0, 0, 32767],
        uv: [0.0, 1.0],
        color: 0xFF00_FF00
    }));
    assert!(corners.contains(&Vertex { position: [0.0, 1.0, 0.0], normal: [0, 0, 32767], uv: [0.0, 1.0], color: !0 }));
}

#[test]
fn encodings_and_layout_make_no_difference() {
    let expected = convert(TRIANGLE);
    let utf16: Vec<u8> = format!("\u{FEFF}{TRIANGLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(convert(utf16), expected);
    assert_eq!(convert([b"# caf\xE9\n", TRIANGLE.as_bytes()].concat()), expected);
    assert_eq!(convert(format!("\u{FEFF}{TRIANGLE}")), expected);
    for (from, to) in
        [("\n", "\r\n"), ("\n", "\r"), (" ", " \t "), ("\n", " #note\n\n  "), ("2 ", "2 \\\n"), ("f", "F")]
    {
        assert_eq!(convert(TRIANGLE.replace(from, to)), expected, "{to:?}");
    }
}

#[test]
fn materials_find_their_textures() {
    let project = Project::new();
    let faces: String = ["Material #1", "glass", "wood", "lost", "glass"]
        .map(|name| format!("usemtl {name}\nf 1/1 2/1 3/1\n"))
        .concat();
    let library = "newmtl Material #1\nKd 0 0 0\nmap_Kd -clamp on -s 2 4 1 -o 0 -1 ..\\ART\\Vieux Métal.PNG\n\
        newmtl glass\nKd 0 0.2 1\nd 0.4\nnewmtl wood\nmap_Kd C:\\Users\\artist\\wood.png\nnewmtl unused\nmap_Kd gone.png";
    project
        .put("m/a.obj", format!("mtllib my things.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.5\n{faces}"))
        .put("m/My Things.mtl", library);
    for name in ["art/vieux métal.png", "m/vieux métal.png", "art/wood.png"] {
        project.put(name, white_png());
    }
    let warnings = project.convert().unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("\"lost\" is not defined")), "{warnings:?}");
    let file = project.read("m/a.dcmesh");
    let mesh = Model::parse(&file).unwrap();
    let mut expected = [
        Material::new("Material #1", !0, Some("art/vieux métal.dctex")),
        Material::new("glass", 0x6600_33FF, None),
        Material::new("wood", !0, Some("art/wood.dctex")),
        Material::new("lost", !0, None),
    ];
    expected[0].wrap = [Wrap::Clamp; 2];
    assert_eq!(mesh.materials().collect::<Vec<_>>(), expected);
    assert_eq!(
        mesh.mesh(0).parts().map(|part| part.batches().next().unwrap().strips().count()).collect::<Vec<_>>(),
        [1, 2, 1, 1]
    );
    assert_eq!(triangles(&file)[0][0].uv, [1.0, 0.0]);

    std::fs::remove_file(project.asset("art/wood.png")).unwrap();
    project.assert_fails("wood.png is missing; put that file beside m/My Things.mtl");
}

#[test]
fn a_large_surface_keeps_every_triangle_in_batches_of_long_strips() {
    const SIDE: usize = 60;
    let mut obj: String = (0..SIDE * SIDE).map(|n| format!("v {} {} 0\n", n % SIDE, n / SIDE)).collect();
    let cells = (1..SIDE * (SIDE - 1)).filter(|n| n % SIDE != 0);
    obj.extend(cells.map(|n| format!("f {n} {} {} {}\n", n + 1, n + SIDE + 1, n + SIDE)));
    let file = Project::new().put("a.obj", obj).result("a.dcmesh");
    let triangles = triangles(&file);
    assert!(triangles.iter().all(|triangle| area(triangle, 2) == 0.5));
    let sum = |triangle: &[Vertex; 3]| [0, 1].map(|axis| triangle.iter().map(|v| v.position[axis] as u32).sum::<u32>());
    assert_eq!(triangles.iter().map(sum).collect::<std::collections::HashSet<_>>().len(), 2 * (SIDE - 1).pow(2));

    let (mesh, mut stored, mut sent) = (Model::parse(&file).unwrap().mesh(0), 0, 0);
    for batch in mesh.parts().flat_map(|part| part.batches()) {
        (stored, sent) = (stored + batch.vertices.len(), sent + batch.strips().flatten().count());
        let mut points = batch.vertices.iter().map(|vertex| mesh.grid().point(vertex.position));
        assert!(points.all(|point| super::distance(point, batch.bounds.center) <= batch.bounds.radius));
        assert!(batch.bounds.radius < 15.0 && batch.vertices.as_ptr().addr().is_multiple_of(32));
    }
    assert!(stored * 10 < triangles.len() * 7 && sent * 10 < triangles.len() * 13, "{stored} stored, {sent} sent");
}

#[test]
fn mistakes_are_shown_at_their_line() {
    let project = Project::new();
    for (line, expected) in [
        ("f 1 2 4", "a.obj:5: the face uses vertex 4, but the lines above define 3"),
        ("f 0 1 2", "a.obj:5: the face uses vertex 0"),
        ("f 1/1 2 3", "a.obj:5: the face uses texture coordinate 1"),
        ("f 1 2", "a.obj:5: a face needs from 3"),
        ("v 1,5 0 0", "a.obj:5: \"1,5\" is not a finite number"),
        ("v 1e99 0 0", "a.obj:5: \"1e99\" is not a finite number"),
        ("v 1 2", "a.obj:5: a vertex needs"),
    ] {
        project.put("a.obj", format!("{TRIANGLE}{line}")).assert_fails(expected);
    }
    project.put("a.obj", white_png()).assert_fails("a.obj: it has no faces");
    project.put("a.obj", "mtllib a.mtl").put("a.mtl", "newmtl m\nKd red").assert_fails("a.mtl:2: \"red\"");
}

#[test]
fn soak_mangled_files_give_a_mesh_or_an_error() {
    let obj = "mtllib a.mtl\nv 0 0 0\nv 4 0 0\nv 4 4 1\nv 3 1 0\nv 0 4 0\nvt 0 1\nvn 0 0 1\nusemtl m\ns 1\nf 1/1 2//1 3/1/1 4 5\nf 3 4 5 1 2";
    let mtl = "newmtl m\nKd 1 1 1\nd 1\nmap_Kd -s 2 2 t.png";
    let pieces = ["", " ", "\n", "-", "/", "\\\n", "0", "1", " 2", "e38", "e-44", "é", "#", "9999999999999999999"];
    let mut random = fastrand::Rng::with_seed(5);
    let mut mangle = |text: &str| -> String {
        text.chars()
            .map(|c| if random.u8(..60) == 0 { pieces[random.usize(..pieces.len())].into() } else { c.to_string() })
            .collect()
    };
    let project = Project::new();
    project.put("t.png", white_png());
    let mut accepted = 0;
    for _ in 0..crate::support::fuzz::rounds(500) {
        match project.put("a.obj", mangle(obj)).put("a.mtl", mangle(mtl)).convert() {
            Ok(_) => accepted += usize::from(Model::parse(&project.read("a.dcmesh")).unwrap().triangle_count() > 0),
            Err(error) => assert_eq!(error.0[0].path().file_stem().unwrap(), "a"),
        }
    }
    assert!(accepted > 30, "{accepted} files were accepted");
}
