//! What Nintendo's files and community converters do that the corpus does not show.
//!
//! Offsets here are those of the format's layout, and expected values are worked out by hand.

use glam::{Vec3, vec3};
use hexcavate_core::gx::{Stage, Texture};
use hexcavate_core::j3d::{Animation, ColourTarget, DrawMatrix, MaterialSet, Model};
use hexcavate_core::{ErrorKind, Format, Pixels};
use hexcavate_samples::corpus;
use hexcavate_samples::j3d::{self, Joint, Keys, Material, Primitive, Timing, Vertex, small_model};

use crate::dissect;

fn small(name: &str) -> Vec<u8> {
    j3d::small_files().into_iter().find(|file| file.0 == name).unwrap().1
}

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

fn put(bytes: &mut [u8], at: usize, value: &[u8]) {
    bytes[at..at + value.len()].copy_from_slice(value);
}

fn put_word(bytes: &mut [u8], at: usize, value: usize) {
    put(bytes, at, &(value as u32).to_be_bytes());
}

fn block(bytes: &[u8], tag: &str) -> usize {
    (0x20..).step_by(32).find(|&at| bytes[at..].starts_with(tag.as_bytes())).unwrap()
}

/// Where the offset at `field` of a block leads.
fn table(bytes: &[u8], tag: &str, field: usize) -> usize {
    block(bytes, tag) + word(bytes, block(bytes, tag) + field)
}

/// Parses, and requires that nothing was odd or left unexplained.
fn clean(bytes: &[u8]) -> Model {
    let model = Model::parse(bytes).unwrap();
    assert_eq!((&model.warnings[..], dissect(Format::Bmd, bytes).unclaimed()), (&[][..], vec![]));
    model
}

#[test]
fn shapes_take_their_materials_from_the_hierarchy() {
    let mut source = small_model();
    (source.shapes[0].material, source.shapes[1].material) = (1, 0);
    let model = clean(&source.to_bytes());
    let owners: Vec<_> = model.shapes.iter().map(|it| (it.joint, it.material)).collect();
    assert_eq!(owners, [(Some(0), Some(1)), (Some(1), Some(0))]);
    assert_eq!(model.joints[1].parent, Some(0));
}

#[test]
fn a_parent_may_have_the_higher_index() {
    let mut source = small_model();
    source.joints[1].parent = Some(2);
    source.joints.push(Joint::new("肩", Some(0), Vec3::ZERO));
    let model = clean(&source.to_bytes());
    assert_eq!((model.joint_order, &model.joints[2].name[..]), (vec![0, 2, 1], "肩"));
}

#[test]
fn fans_quads_and_strips_wind_as_the_hardware_does() {
    let mut source = j3d::Model::rigid("root");
    let primitives = [(Primitive::FAN, 5), (Primitive::QUADS, 8), (Primitive::STRIP, 5)].map(
        |(opcode, count)| Primitive {
            opcode,
            vertices: (0..count).map(|n: u8| Vertex::at([n.into(), 0., 0.])).collect(),
        },
    );
    source.add(0, Material::new("plain"), primitives.into());
    let shape = &clean(&source.to_bytes()).shapes[0];
    let triangles = |n: usize| {
        let corners = shape.primitives[n].triangles();
        corners
            .map(|it| it.map(|vertex| shape.positions[vertex as usize][0] as u8))
            .collect::<Vec<_>>()
    };
    assert_eq!(triangles(0), [[0, 1, 2], [0, 2, 3], [0, 3, 4]]);
    assert_eq!(triangles(1), [[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]]);
    assert_eq!(triangles(2), [[0, 1, 2], [2, 1, 3], [2, 3, 4]]);
}

#[test]
fn a_slot_of_all_ones_keeps_its_matrix_and_texture_matrix_bytes_are_stepped_over() {
    let mut source = j3d::Model::rigid("root");
    source.joints.extend((1..14).map(|n| Joint::new(&format!("bone {n}"), Some(0), Vec3::ZERO)));
    source.style.has_tex_matrix_indices = true;
    let strips = [0..10_u8, 7..14].map(|joints| Primitive {
        opcode: Primitive::STRIP,
        vertices: joints
            .map(|n| Vertex::at([n.into(), 0., 0.]).weights(&[(n.into(), 1.)]))
            .collect(),
    });
    source.add(0, Material::new("plain"), strips.into());
    let bytes = source.to_bytes();
    // The second group loads joints 10 to 13, and leaves 7 to 9 where they were.
    let second = &bytes[table(&bytes, "SHP1", 0x1c) + 20..][..20];
    assert_eq!((&second[..8], &second[8..]), (&[0, 10, 0, 11, 0, 12, 0, 13][..], &[0xff; 12][..]));
    let shape = &clean(&bytes).shapes[0];
    let wanted: Vec<u16> = (0..10).chain(7..14).collect();
    assert_eq!(shape.matrices, wanted);
    assert!(shape.positions.iter().map(|it| it[0] as u16).eq(wanted));
}

#[test]
fn doubled_envelopes_and_single_matrix_shapes_are_read() {
    let model = clean(&small("model.bmd"));
    let (joint, envelope) = (DrawMatrix::Joint, DrawMatrix::Envelope);
    assert_eq!(model.draw_matrices, [joint(0), joint(1), envelope(0), envelope(0)]);
    assert_eq!(model.envelopes[0].influences, [(0, 0.5), (1, 0.5)]);
    assert_eq!(model.inverse_binds[1][1], [0., 1., 0., -10.]);
    assert_eq!(model.shapes[0].matrices, [0, 0, 2, 2, 1, 1]);
    // The fan is stored in the space of the elbow, which is 10 up.
    let fan = &model.shapes[1];
    assert_eq!(
        (fan.matrix_type, &fan.matrices[..], fan.positions[0]),
        (0, &[1; 4][..], [10., 0., 0.])
    );
}

#[test]
fn a_multi_matrix_shape_without_indices_uses_the_first_slot() {
    let mut bytes = small("model.bmd");
    let (entry, record) = (table(&bytes, "SHP1", 0x0c) + 0x28, table(&bytes, "SHP1", 0x24) + 8);
    bytes[entry] = 3;
    put(&mut bytes, record, &[0xff, 0xff]);
    assert_eq!(clean(&bytes).shapes[1].matrices, [1; 4]);
}

#[test]
fn a_billboard_with_matrix_indices_uses_its_single_matrix() {
    let mut source = small_model();
    (source.shapes[0].billboard, source.shapes[1].billboard) = (Some(1), Some(2));
    let model = clean(&source.to_bytes());
    assert_eq!((model.shapes[0].matrix_type, model.shapes[1].matrix_type), (1, 2));
    assert_eq!(
        (&model.shapes[0].matrices[..], model.shapes[0].positions[2]),
        (&[0; 6][..], [10., 10., 0.])
    );
}

#[test]
fn positions_and_normals_come_in_every_width() {
    for (position_bits, normal_bits) in [(Some(4), Some(14)), (Some(0), Some(15)), (None, None)] {
        let mut source = small_model();
        source.style = j3d::Style { position_bits, normal_bits, ..source.style };
        source.shapes[0].primitives[0].vertices[0] =
            Vertex::at([-300., 7., 2.]).normal(vec3(0., -0.6, 0.8)).uv([-1.5, 2.25]);
        let shape = &clean(&source.to_bytes()).shapes[0];
        assert_eq!((shape.positions[0], shape.uvs[0][0]), ([-300., 7., 2.], [-1.5, 2.25]));
        assert!(Vec3::from(shape.normals[0]).abs_diff_eq(vec3(0., -0.6, 0.8), 1e-4));
        assert_eq!(shape.position_size, if position_bits.is_some() { 6 } else { 12 });
    }
}

#[test]
fn nbt_normals_give_three_vectors() {
    let mut source = small_model();
    for vertex in &mut source.shapes[0].primitives[0].vertices {
        vertex.normals = vec![Vec3::Z, Vec3::Y, Vec3::X];
    }
    let shape = &clean(&source.to_bytes()).shapes[0];
    let vectors = [shape.normals[5], shape.binormals[5], shape.tangents[5]];
    assert_eq!((vectors, shape.uvs[0][5]), ([[0., 0., 1.], [0., 1., 0.], [1., 0., 0.]], [0., 1.]));
}

#[test]
fn mat2_gives_what_mat3_does_and_junk_fields_are_ignored() {
    let (new, old) = (clean(&small("model.bmd")), clean(&small("old.bmd")));
    assert_eq!((new.materials[0].span.len, old.materials[0].span.len), (0x14c, 0x138));
    for (new, old) in new.materials.iter().zip(&old.materials) {
        assert_eq!((&new.name, &new.state), (&old.name, &old.state));
        assert_eq!(new.state.program.indirect_stages, []);
    }
    assert_eq!(
        old.materials[0].state.program.stages[0].equations(),
        ["PREV = TEX × RAS", "PREV.a = TEX.a × RAS.a"]
    );
}

#[test]
fn indirect_entries_go_by_material_and_not_by_shared_entry() {
    let mut wavy = Material::textured("wavy", 0);
    let matrix = [[0.25, 0., 0.], [0., 0.5, 0.]];
    wavy.indirect = Some(j3d::Indirect { coordinate: 1, map: 2, matrix, exponent: -3 });
    wavy.stages[0] = wavy.stages[0].displaced();
    let set = MaterialSet::parse(&j3d::bmt(&[Material::textured("still", 0), wavy], &[])).unwrap();
    let [still, wavy] = &set.materials[..] else { panic!("two materials") };
    assert_eq!((still.span, still.state.program.indirect_stages.len()), (wavy.span, 0));
    let (lookup, stage) = (wavy.state.program.indirect_stages[0], wavy.state.program.stages[0]);
    assert_eq!(
        (lookup.coordinate, lookup.map, stage.indirect.bias, stage.indirect.matrix),
        (1, 2, 7, 1)
    );
    assert_eq!(
        (wavy.state.indirect_matrices[0].rows, wavy.state.indirect_matrices[0].exponent),
        (matrix, -3)
    );
}

#[test]
fn absent_tables_give_the_runtimes_defaults() {
    let mut source = small_model();
    source.textures.clear();
    (source.materials[0].ambient, source.materials[0].fog) = ([1; 4], 2);
    let mut bytes = source.to_bytes();
    put(&mut bytes, 0x10, &[0xff; 16]);
    let mat3 = block(&bytes, "MAT3");
    for field in [0x18, 0x2c, 0x60, 0x64, 0x68] {
        put_word(&mut bytes, mat3 + field, 0);
    }
    let model = Model::parse(&bytes).unwrap();
    let state = &model.materials[0].state;
    assert_eq!(
        (state.ambient_colours[0], state.fog.kind, state.program.swap_tables[0]),
        ([50; 4], 0, [0, 1, 2, 3])
    );
    assert_eq!((model.textures.len(), model.warnings), (0, vec![]));
}

#[test]
fn tables_may_overlap_and_light_indices_may_lead_nowhere() {
    let mut bytes = small("model.bmd");
    let (mat3, entry) = (block(&bytes, "MAT3"), table(&bytes, "MAT3", 0x0c));
    // The ambient table now starts at the second channel control, which "fin" is not the last to use.
    let inside = word(&bytes, mat3 + 0x28) + 8;
    put_word(&mut bytes, mat3 + 0x2c, inside);
    put_word(&mut bytes, mat3 + 0x30, inside);
    put(&mut bytes, entry + 0x18, &[0x7f; 16]);
    let model = Model::parse(&bytes).unwrap();
    assert!(model.materials[1].state.program.channels[0][0].material_from_vertex);
    assert_eq!(model.warnings, []);
}

#[test]
fn wrong_counts_and_sizes_and_filler_change_nothing() {
    let plain = small("model.bmd");
    let mut bytes = plain.clone();
    put(&mut bytes, 0x2c, &[0x7f; 8]);
    let names = table(&bytes, "JNT1", 0x14);
    put(&mut bytes, names + 2, b"Mo");
    bytes.extend([0; 64]);
    assert_eq!(clean(&bytes), clean(&plain));
}

#[test]
fn blocks_come_in_any_order_and_mdl3_is_never_drawn_from() {
    let Some(path) = corpus("j3d/donut/DonutBlock.bdl") else { return };
    let plain = std::fs::read(path).unwrap();
    let (mdl3, tex1) = (block(&plain, "MDL3"), block(&plain, "TEX1"));
    let wanted = Model::parse(&plain).unwrap();
    let mut moved = [&plain[..mdl3], &plain[tex1..], &plain[mdl3..tex1]].concat();
    let dissection = dissect(Format::Bdl, &moved);
    assert_eq!(dissection.fields().last().unwrap().name, "MDL3");
    let mut titles = Vec::new();
    dissection.visit(dissection.fields().last().unwrap().span, &mut |path| {
        titles.extend(path.iter().map(|(_, field)| field.value.to_string()));
    });
    for name in ["colour combiner 0", "alpha test", "depth mode", "texgen 0", "colour control 0"] {
        assert!(titles.iter().any(|title| title == name), "{name}");
    }
    let start = block(&moved, "MDL3") + 8;
    for junk in [0, 0x61, 0xff] {
        moved[start..].fill(junk);
        let model = Model::parse(&moved).unwrap();
        assert_eq!((&model.materials, &model.shapes), (&wanted.materials, &wanted.shapes));
        assert_eq!(model.textures[0].decode(&moved, 0), wanted.textures[0].decode(&plain, 0));
        assert_eq!(dissect(Format::Bdl, &moved).fault(), None);
    }
}

#[test]
fn a_bmt_may_count_a_block_that_it_lacks() {
    let mut bytes = j3d::bmt(&[], &small_model().textures);
    put_word(&mut bytes, 0x0c, 2);
    let set = MaterialSet::parse(&bytes).unwrap();
    assert_eq!((set.materials.len(), &set.textures[0].name[..]), (0, "ramp"));
}

#[test]
fn levels_are_counted_by_what_is_stored() {
    let levels = |changes: &[(usize, u8)]| {
        let mut bytes = small("ramp.bti");
        changes.iter().for_each(|&(at, value)| bytes[at] = value);
        let texture = Texture::parse_bti(&bytes).unwrap();
        (texture.levels, texture.image.start, texture.image.len)
    };
    // 8×8 of I8 is two tiles of 32 bytes, and 4×4 is one.
    assert_eq!(levels(&[]), (2, 0x20, 96));
    assert_eq!(levels(&[(0x10, 0), (0x17, 80)]), (2, 0x20, 96), "mipmaps off, a high LOD");
    assert_eq!(levels(&[(0x18, 0)]), (1, 0x20, 64), "a count of 0");
    assert_eq!(levels(&[(0x18, 9)]), (2, 0x20, 96), "more than are there");
    assert_eq!(levels(&[(0x1f, 0)]), (2, 0x20, 96), "an image offset of 0");
    assert_eq!(levels(&[(3, 7), (5, 5), (6, 2)]), (2, 0x20, 96), "mirrored, at 7×5");
}

#[test]
fn texels_decode_as_worked_out_by_hand() {
    let first_texels = |format: u8, data: &[(usize, &[u8])]| {
        let mut bytes = vec![0; 0x20 + 64 + 12];
        put(&mut bytes, 0, &[format, 0, 0, 4, 0, 4, 0, 0, 0, 1, 0, 6, 0, 0, 0, 0x60]);
        put(&mut bytes, 0x60 + 10, &[0xf8, 0x00]);
        data.iter().for_each(|(at, value)| put(&mut bytes, 0x20 + at, value));
        match Texture::parse_bti(&bytes).unwrap().decode(&bytes, 0).unwrap().pixels {
            Pixels::Rgba(rgba) => rgba.as_chunks::<4>().0[..4].to_vec(),
            _ => panic!("not RGBA"),
        }
    };
    assert_eq!(first_texels(0x0, &[(0, &[0xa3])])[..2], [[170; 4], [51; 4]]);
    assert_eq!(first_texels(0x2, &[(0, &[0xa3])])[0], [51, 51, 51, 170]);
    assert_eq!(first_texels(0x3, &[(0, &[0x80, 0xc0])])[0], [192, 192, 192, 128]);
    assert_eq!(first_texels(0x4, &[(0, &[0x84, 0x10])])[0], [132, 130, 132, 255]);
    assert_eq!(
        first_texels(0x5, &[(0, &[0xc2, 0x1f, 0x3a, 0x5f])])[..2],
        [[132, 132, 255, 255], [170, 85, 255, 109]]
    );
    assert_eq!(
        first_texels(0x6, &[(0, &[0x11, 0x22]), (32, &[0x33, 0x44])])[0],
        [0x22, 0x33, 0x44, 0x11]
    );
    // Entry 5 is red, and there is no entry 6.
    assert_eq!(first_texels(0xa, &[(0, &[0xc0, 5, 0, 6])])[..2], [[255, 0, 0, 255], [0; 4]]);
    assert_eq!(
        first_texels(0xe, &[(0, &[0xf8, 0, 0, 0x1f, 0x1b])])[2..],
        [[159, 0, 95, 255], [95, 0, 159, 255]]
    );
    assert_eq!(
        first_texels(0xe, &[(0, &[0, 0x1f, 0xf8, 0, 0x1b])])[2..],
        [[127, 0, 127, 255], [127, 0, 127, 0]]
    );
}

#[test]
fn a_btk_may_misstate_its_size_and_has_junk_for_its_maya_flag() {
    for error in [-24, 0, 4] {
        let mut bytes = small("slide.btk");
        let size = word(&bytes, 0x24).strict_add_signed(error);
        put_word(&mut bytes, 0x24, size);
        let entry = &Animation::parse(&bytes).unwrap().tex_matrices[0];
        assert_eq!((&entry.material[..], entry.maya, entry.centre), ("skin", false, [0.5; 2]));
        assert!((entry.parts.sample(2.5).translation[0] - 0.25).abs() < 1e-6);
    }
}

#[test]
fn a_btk_may_end_in_an_empty_name_table_and_junk() {
    let mut bytes = small("slide.btk");
    let translations = usize::from(u16::from_be_bytes([bytes[0x32], bytes[0x33]]));
    bytes.truncate(table(&bytes, "TTK1", 0x30) + 4 * translations);
    bytes.extend([0, 0, 0xff, 0xff, 0xb8, 0xff, 0xda, 0x40]);
    assert_eq!(dissect(Format::Btk, &bytes).unclaimed(), []);
}

#[test]
fn a_bca_may_count_padding_that_is_not_there() {
    let mut bytes = small("hop.bca");
    let filler = bytes.windows(2).rposition(|pair| pair == b"Th").unwrap();
    assert!((8..=28).contains(&(bytes.len() - filler)));
    bytes.truncate(filler);
    let elbow = &Animation::parse(&bytes).unwrap().joints[1];
    assert_eq!([0., 1., 9.].map(|frame| elbow.sample(frame).translation[1]), [10., 20., 20.]);
}

#[test]
fn keys_follow_their_tangents_and_rotations_are_cut_then_shifted() {
    let mut tracks: [Keys; 9] = Default::default();
    tracks[2] = Keys(vec![[0., 0., 2.], [10., 10., 0.]]);
    tracks[5] = Keys(vec![[2., 1., 0.], [4., 1., 0.], [4., 7., 0.], [6., 7., 0.]]);
    tracks[1] = Keys::ramp(10., 0., 20_010.);
    let mut bytes = Timing { rotation_shift: 2, ..Timing::repeating(10) }.bck(&[tracks]);
    put(&mut bytes, 0x10, b"Made by somebody");
    let joint = &Animation::parse(&bytes).unwrap().joints[0];
    // At u = ½: ½ × 10, plus ⅛ × 10 frames × a tangent of 2.
    assert_eq!((joint.sample(5.).translation[0], joint.sample(5.).scale), (7.5, [1.; 3]));
    assert_eq!(
        [0., 3.9, 4., 99.].map(|frame| joint.sample(frame).translation[1]),
        [1., 1., 7., 7.]
    );
    // 2.5 × 2001 = 5002.5, cut to 5002, times 4. Then 80,040 less a turn of 65,536.
    assert_eq!([2.5, 10.].map(|frame| joint.sample(frame).rotation[0]), [20_008, 14_504]);
    assert_eq!(dissect(Format::Bck, &bytes).unclaimed(), []);
}

#[test]
fn colour_and_visibility_animations_name_their_targets() {
    let parse = |name| Animation::parse(&small(name)).unwrap();
    let colours = [parse("glow.brk").colours, parse("blush.bpk").colours].concat();
    let found: Vec<_> =
        colours.iter().map(|it| (&it.material[..], it.target, it.sample(5.))).collect();
    let half = [125, 20, 0, 255];
    let wanted = [
        ("skin", ColourTarget::Register(1), half),
        ("fin", ColourTarget::Konst(2), half),
        ("skin", ColourTarget::Material, half),
    ];
    assert_eq!((found, parse("blush.bpk").duration), (wanted.into(), 10));
    assert_eq!(
        [0., 0.9, 1., 7.].map(|frame| parse("blink.bva").visibility[1].sample(frame)),
        [1., 1., 0., 0.]
    );
}

#[test]
fn damage_that_the_model_can_do_without_is_a_warning() {
    let mut bytes = small("model.bmd");
    let (list, header) = (table(&bytes, "SHP1", 0x20), table(&bytes, "TEX1", 0x0c));
    // After the opcode, the count and a matrix byte comes the first position's index.
    put(&mut bytes, list + 4, &[0x10, 0]);
    put_word(&mut bytes, header + 0x1c, 1 << 30);
    let model = Model::parse(&bytes).unwrap();
    assert_eq!((model.shapes[0].position_offsets[0], model.textures[0].levels), (u32::MAX, 0));
    assert_eq!((model.warnings.len(), model.warnings[0].offset), (2, list as u64 + 4));
}

#[test]
fn another_programs_bmd_is_named() {
    let bytes = [&b"BMD0\xff\xfe\x02\x00"[..], &[0; 64]].concat();
    assert_eq!(Format::detect("a.bmd", &bytes), Ok(Format::Bmd));
    let error = Model::parse(&bytes).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Unsupported && error.cause().contains("Nintendo DS"),
        "{error}"
    );
}

#[test]
fn stages_read_as_equations() {
    let equation = |inputs, op, bias, scale, clamp| {
        let mut stage = Stage::default();
        let colour = &mut stage.colour;
        (colour.inputs, colour.op, colour.bias, colour.scale, colour.clamp) =
            (inputs, op, bias, scale, clamp);
        (colour.destination, stage.konst_colour) = (2, 0x11);
        stage.equations()[0].clone()
    };
    assert_eq!(equation([2, 14, 8, 15], 0, 0, 0, true), "C1 = mix(C0, K1.r, TEX)");
    assert_eq!(
        equation([15, 8, 11, 0], 1, 1, 1, false),
        "C1 = (PREV − TEX × RAS.a + ½) × 2, unclamped"
    );
    assert_eq!(equation([8, 13, 10, 0], 8, 3, 2, true), "C1 = PREV + (TEX.r > ½ ? RAS : 0)");
}
