//! Pictures of 3DO models whose pixels can be worked out.

use glam::{Mat4, Vec3};
use hexcavate_render::{Error, Snapshot, snapshot};
use hexcavate_samples::ta::{Frame, KEY, Piece, Primitive, Sequence};
use hexcavate_scene::{Instance, Scene};

use crate::support::{QUAD, colour, import, options, square};

pub const BACKGROUND: [u8; 3] = [0, 0, 90];

/// From 8 away with a 90 degree lens, the plane z = 0 spans -8 to 8, so a unit is 4 pixels and
/// the square covers pixels 16 to 47. A face turned to the camera keeps its exact colour.
pub fn front() -> Snapshot {
    Snapshot {
        size: [64, 64],
        eye: Some([0., 0., 8.]),
        target: Some([0.; 3]),
        fov: Some(90.),
        background: Some(BACKGROUND),
        samples: Some(1),
        ..Snapshot::default()
    }
}

pub struct Picture(Vec<u8>);

impl Picture {
    pub fn of(scene: &Scene, request: Snapshot) -> Self {
        Self(snapshot(scene.clone(), &request).unwrap())
    }

    pub fn at(&self, x: usize, y: usize) -> [u8; 3] {
        std::array::from_fn(|channel| self.0[(y * 64 + x) * 4 + channel])
    }

    #[track_caller]
    pub fn assert_near(&self, x: usize, y: usize, expected: [u8; 3]) {
        let found = self.at(x, y);
        assert!(
            (0..3).all(|n| found[n].abs_diff(expected[n]) <= 2),
            "({x}, {y}) is {found:?}, not {expected:?}"
        );
    }
}

fn coloured() -> Scene {
    import(&square("p").primitive(Primitive::coloured(200, QUAD)).to_bytes(), &[], "")
}

fn textured(piece: Piece, corners: &[u16], sequence: Sequence, query: &str) -> Scene {
    let file = piece.primitive(Primitive::textured(&sequence.name, corners)).to_bytes();
    import(&file, &[sequence], query)
}

fn quarters() -> Sequence {
    Sequence::new("quarters", [Frame::raw(2, 2, [20, 80, 140, 200])])
}

#[test]
fn a_face_covers_its_pixels_from_the_front_and_none_from_behind() {
    let picture = Picture::of(&coloured(), front());
    for (x, y) in (0..64 * 64).map(|n| (n % 64, n / 64)) {
        let inside = (16..48).contains(&x) && (16..48).contains(&y);
        assert_eq!(picture.at(x, y), if inside { colour(200) } else { BACKGROUND }, "({x}, {y})");
    }
    let behind = Picture::of(&coloured(), Snapshot { eye: Some([0., 0., -8.]), ..front() });
    assert_eq!(behind.at(32, 32), BACKGROUND);
}

#[test]
fn a_missing_texture_is_colour_0xd1_and_lit() {
    let scene =
        import(&square("p").primitive(Primitive::textured("lost", QUAD)).to_bytes(), &[], "");
    assert_eq!(Picture::of(&scene, front()).at(32, 32), colour(0xd1));
    // Seen from the left, the face turns 45 degrees away from the lamp:
    // 1 + ((-0.36 + 0.7144) * 0.7071 - 0.7144) / 2 = 0.768, of (209, 46, 40).
    Picture::of(&scene, Snapshot { eye: Some([-8., 0., 8.]), ..front() }).assert_near(
        32,
        32,
        [161, 35, 31],
    );
}

#[test]
fn a_texture_starts_at_the_first_corner_and_stays_crisp() {
    let around_the_middle = |corners: [u16; 4]| {
        let picture = Picture::of(&textured(square("p"), &corners, quarters(), ""), front());
        [(31, 31), (32, 31), (31, 32), (32, 32)].map(|(x, y)| picture.at(x, y))
    };
    assert_eq!(around_the_middle(QUAD), [20, 80, 140, 200].map(colour));
    assert_eq!(around_the_middle([1, 2, 3, 0]), [140, 20, 200, 80].map(colour));
}

#[test]
fn a_trapezoid_or_a_quad_with_a_repeated_corner_is_mapped_whole() {
    // Symmetry puts the seams on x = 0 and y = 0, where two affine triangles would not.
    let narrow_top = [[-1., 4., 0.], [1., 4., 0.], [7., -4., 0.], [-7., -4., 0.]];
    let pointed_top = [[0., 4., 0.], [0., 4., 0.], [7., -4., 0.], [-7., -4., 0.]];
    let pointed_foot = [[-7., 4., 0.], [7., 4., 0.], [0., -4., 0.], [0., -4., 0.]];
    for vertices in [narrow_top, pointed_top, pointed_foot] {
        let picture = Picture::of(
            &textured(Piece::new("p").vertices(vertices), &QUAD, quarters(), ""),
            front(),
        );
        for (x, y, index) in
            [(30, 30, 20), (33, 30, 80), (30, 33, 140), (33, 33, 200), (30, 24, 20), (33, 39, 200)]
        {
            picture.assert_near(x, y, colour(index));
        }
    }
}

#[test]
fn a_lenient_polygon_is_textured_upright() {
    let piece = square("p").vertices([[-4., 0., 0.]]);
    let picture = Picture::of(&textured(piece, &[0, 1, 2, 3, 4], quarters(), "lenient=1"), front());
    assert_eq!(
        [(20, 20), (44, 20), (20, 44)].map(|(x, y)| picture.at(x, y)),
        [20, 80, 140].map(colour)
    );
}

#[test]
fn the_key_colour_is_cut_out_with_no_fringe() {
    let half = Sequence::new("half", [Frame::raw(2, 1, [200, KEY])]);
    // The seam falls at x = 31.75, so pixel 31 is three quarters solid.
    let scene = textured(square("p").origin([-0.0625, 0., 0.]), &QUAD, half, "");
    let picture = Picture::of(&scene, front());
    picture.assert_near(31, 32, colour(200));
    assert_eq!(picture.at(32, 32), BACKGROUND);
}

#[test]
fn a_minified_texture_averages_rather_than_shimmers() {
    let stripes: Vec<u8> = (0..256 * 256).map(|n| if n % 4 == 0 { 220 } else { 20 }).collect();
    let sequence = Sequence::new("stripes", [Frame::raw(256, 256, stripes)]);
    let picture = Picture::of(&textured(square("p"), &QUAD, sequence, ""), front());
    // (220 + 3 * 20) / 4
    (17..47).for_each(|x| picture.assert_near(x, 32, colour(70)));
}

#[test]
fn a_team_texture_shows_the_players_frame_and_never_plays() {
    let frames = (0..10).map(|n| Frame::raw(1 + n, 1, vec![100 + n as u8; 1 + usize::from(n)]));
    let logo = Sequence::new("logo", frames);
    for (query, index) in [("", 100), ("team=7", 107), ("team=10", 100)] {
        let scene = textured(square("p"), &QUAD, logo.clone(), query);
        assert_eq!(
            Picture::of(&scene, Snapshot { time: 0.1, ..front() }).at(32, 32),
            colour(index)
        );
    }
}

#[test]
fn an_animated_texture_loops_by_ticks() {
    let frames = [Frame::raw(1, 1, [50]), Frame::raw(3, 2, [150; 6])];
    let scene =
        textured(square("p"), &QUAD, Sequence { ticks: 3, ..Sequence::new("lamp", frames) }, "");
    for (tick, index) in [(2.5, 50), (3.5, 150), (6.5, 50)] {
        assert_eq!(
            Picture::of(&scene, Snapshot { time: tick / 30., ..front() }).at(32, 32),
            colour(index)
        );
    }
}

#[test]
fn nearer_faces_win_unless_hidden_or_clipped() {
    let far = square("far").origin([0., 0., 1.]).primitive(Primitive::coloured(60, QUAD));
    let scene = import(
        &square("near").primitive(Primitive::coloured(200, QUAD)).child(far).to_bytes(),
        &[],
        "",
    );
    let middle = |query, clip| {
        Picture::of(&scene, Snapshot { options: options(query), clip, ..front() }).at(32, 32)
    };
    assert_eq!(middle("", None), colour(200));
    assert_eq!(middle("hide=0", None), colour(60));
    assert_eq!(middle("hidemat=0", None), colour(60));
    assert_eq!(middle("", Some([1., 20.])), colour(200));
    assert_eq!(middle("", Some([8.5, 20.])), colour(60));
    assert_eq!(middle("", Some([1., 7.5])), BACKGROUND);
}

#[test]
fn instances_past_one_row_of_matrices_are_placed() {
    let place = |x| Instance::new(0, Mat4::from_translation(Vec3::X * x));
    let instances = (0..300).map(|n| place(if n == 299 { 8. } else { -8. })).collect();
    let picture = Picture::of(&Scene { instances, ..coloured() }, front());
    assert_eq!([8, 32, 56].map(|x| picture.at(x, 32)), [colour(200), BACKGROUND, colour(200)]);
}

#[test]
fn four_samples_smooth_an_edge() {
    // An eighth of a unit is half a pixel, so pixel 16 is half (200, 55, 40) and half (0, 0, 90).
    let request = Snapshot {
        eye: Some([-0.125, 0., 8.]),
        target: Some([-0.125, 0., 0.]),
        samples: None,
        ..front()
    };
    Picture::of(&coloured(), request).assert_near(16, 32, [100, 28, 65]);
}

#[test]
fn the_wireframe_draws_sides_and_no_diagonal() {
    let picture = Picture::of(&coloured(), Snapshot { options: options("shade=wire"), ..front() });
    assert!(picture.at(16, 32)[0] > 100 && picture.at(32, 47)[0] > 100);
    assert!((20..44).all(|n| picture.at(n, n)[0] < 20 && picture.at(n, 63 - n)[0] < 20));
}

#[test]
fn what_the_device_cannot_hold_is_an_error() {
    let wide = Sequence::new("wide", [Frame::raw(65535, 1, vec![1; 65535])]);
    let error = snapshot(textured(square("p"), &QUAD, wide, ""), &front()).unwrap_err().to_string();
    assert!(error.starts_with("texture \"wide\" needs 65535 pixels a side"), "{error}");
    let huge = snapshot(coloured(), &Snapshot { size: [u32::MAX, 1], ..front() });
    assert!(matches!(huge, Err(Error::TooLarge { .. })));
}

#[test]
fn a_senseless_request_is_an_error() {
    for request in [
        Snapshot { size: [0, 4], ..front() },
        Snapshot { eye: Some([0.; 3]), ..front() },
        Snapshot { fov: Some(f32::NAN), ..front() },
        Snapshot { clip: Some([5., 1.]), ..front() },
        Snapshot { samples: Some(3), ..front() },
    ] {
        assert!(matches!(snapshot(coloured(), &request), Err(Error::BadRequest(_))), "{request:?}");
    }
}
