//! Pictures of OOGL files whose pixels can be worked out.

use hexcavate_oogl::import::{self as oogl, Library};
use hexcavate_render::Snapshot;

use crate::{
    pictures::{BACKGROUND, Picture, front},
    support::{import_oogl, import_oogl_with, options},
};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];

/// Covers pixels 16 to 47, and faces the front.
const SQUARE: &str = "MESH 2 2  -4 -4 0  4 -4 0  -4 4 0  4 4 0";

fn draw(text: &str, query: &str, request: Snapshot) -> Picture {
    let scene = import_oogl(&[("a", text)]).unwrap().scene;
    Picture::of(&scene, Snapshot { options: options(query), ..request })
}

fn behind() -> Snapshot {
    Snapshot { eye: Some([0., 0., -8.]), ..front() }
}

#[test]
fn vertex_colours_blend_along_geomviews_diagonal_and_a_coordinate_replaces_them() {
    let text = "appearance { shading csmooth }
        CMESH 2 2  -4 -4 0 0 0 1 1  4 -4 0 1 0 0 1  -4 4 0 0 1 0 1  4 4 0 0 0 1 1";
    // The centre of pixel (n, n) is (n - 15.5) / 32 of the way from green to red.
    let picture = draw(text, "", front());
    picture.assert_near(32, 32, [131, 124, 0]);
    picture.assert_near(20, 20, [36, 219, 0]);
    // 1/64 of the way from the ramp's first colour, (62, 56, 168), to its last, (255, 238, 176).
    draw(text, "color=1", front()).assert_near(16, 30, [65, 59, 168]);
}

#[test]
fn each_side_has_its_colour_even_in_a_mirror() {
    let looks = "material { ks 0 diffuse 1 0 0 } backmaterial { diffuse 0 1 0 }";
    let mirror = "INST transform -1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1";
    for body in [SQUARE.into(), format!("{mirror} geom {{ {SQUARE} }}")] {
        let text = format!("appearance {{ {looks} }} {body}");
        draw(&text, "", front()).assert_near(32, 32, RED);
        draw(&text, "", behind()).assert_near(32, 32, GREEN);
    }
    let culled = format!("appearance {{ backcull {looks} }} {SQUARE}");
    assert_eq!(draw(&culled, "", behind()).at(32, 32), BACKGROUND);
    draw(SQUARE, "backs=1", behind()).assert_near(32, 32, [238, 142, 74]);
}

#[test]
fn smooth_shading_takes_the_given_normals_and_flat_the_face() {
    let corners = ["-4 -4", "4 -4", "-4 4", "4 4"].map(|it| format!("{it} 0  0 -.8 .6 ")).concat();
    let text = format!("appearance {{ material {{ ks 0 diffuse 1 0 0 }} }} NMESH 2 2 {corners}");
    draw(&text, "shading=flat", front()).assert_near(32, 32, RED);
    // Ambient, eye, key and fill: (.15 + .12 + .096 + .060) / (.15 + .2 + .525 + .068) = 0.452.
    draw(&text, "", front()).assert_near(32, 32, [115, 0, 0]);
}

#[test]
fn translucent_faces_of_one_object_blend_from_back_to_front() {
    let text = "OFF 6 2 0\n-4 -4 1\n4 -4 1\n0 4 1\n-4 -4 -1\n4 -4 -1\n0 4 -1
        3 0 1 2  1 0 0 .5\n3 3 4 5  0 1 0 .5\n";
    draw(text, "", front()).assert_near(32, 32, RED);
    // Half of the near face, and a quarter each of the far one and the background.
    draw(text, "alpha=1", front()).assert_near(32, 32, [128, 64, 22]);
    draw(text, "opacity=0.5", behind()).assert_near(32, 32, [64, 128, 22]);
}

#[test]
fn a_line_has_its_width_and_goes_behind_faces() {
    let text = format!(
        "appearance {{ linewidth 6 material {{ ks 0 diffuse 0 1 0 }} }}
         LIST {{ VECT 1 2 1 2 1  -14 0 -4  14 0 -4  1 0 0 1 }} {{ {SQUARE} }}"
    );
    for (query, rows) in [("", 29..35), ("width=2", 26..38)] {
        let picture = draw(&text, query, front());
        for y in 0..64 {
            picture.assert_near(8, y, if rows.contains(&y) { RED } else { BACKGROUND });
        }
        picture.assert_near(32, 32, GREEN);
    }
}

#[test]
fn a_black_line_shows_on_a_dark_background() {
    let text = "appearance { linewidth 4 } VECT 1 2 1 2 1  -9 0 0  9 0 0  0 0 0 1";
    draw(text, "", front()).assert_near(32, 32, [0xd4, 0xdc, 0xea]);
    draw(text, "", Snapshot { background: Some([255; 3]), ..front() }).assert_near(32, 32, [0; 3]);
}

#[test]
fn edges_leave_out_the_diagonal() {
    let looks = "linewidth 2 material { ks 0 diffuse 0 1 0 edgecolor 1 0 0 }";
    let text = format!("appearance {{ {looks} }} {SQUARE}");
    draw(&text, "", front()).assert_near(16, 32, GREEN);
    let picture = draw(&text, "edges=1", front());
    [(16, 32), (47, 32), (32, 15), (32, 48)]
        .iter()
        .for_each(|it| picture.assert_near(it.0, it.1, RED));
    (18..46).for_each(|n| picture.assert_near(n, n, GREEN));
}

#[test]
fn a_texture_starts_at_the_bottom_left() {
    let text = "appearance { texture { file p clamp st } material { ks 0 } }
        UMESH 2 2  -4 -4 0 0 0 0  4 -4 0 1 0 0  -4 4 0 0 1 0  4 4 0 1 1 0";
    let rgba = [RED, GREEN, [0, 0, 255], [255; 3]].map(|[r, g, b]| [r, g, b, 255]).concat();
    let mut library = Library::default();
    library.pictures.insert("p".into(), oogl::Picture { width: 2, height: 2, channels: 3, rgba });
    let picture = Picture::of(&import_oogl_with(&[("a", text)], library).unwrap().scene, front());
    picture.assert_near(18, 18, RED);
    picture.assert_near(45, 18, GREEN);
    picture.assert_near(18, 45, [0, 0, 255]);
}
